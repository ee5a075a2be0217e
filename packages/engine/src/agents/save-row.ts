import { DaemonError } from '../daemon-error.ts';
import type { EditedCollection } from '../store/records.ts';

const maxTries = 10;

/**
 * Saves what `plan` makes of the row that it read. If someone else saved in between, it plans again: a save that was
 * checked against the old row could bring back an address that an admin has just changed.
 */
export async function saveRow<T extends { id: string; updatedAt: Date }>(
  rows: EditedCollection<T>,
  partition: string,
  plan: () => Promise<{ record: T; row: T | undefined }>,
): Promise<T> {
  for (let tries = 0; tries < maxTries; tries++) {
    const { record, row } = await plan();
    // The time tells versions apart, so it must move even within a millisecond or on a slower clock.
    const updatedAt = new Date(Math.max(record.updatedAt.getTime(), (row?.updatedAt.getTime() ?? 0) + 1));
    const saved = { ...record, updatedAt };
    if (await rows.replace(partition, saved, row)) return saved;
  }
  throw new DaemonError('overloaded', 'Others keep saving this row, so nothing was changed. Try again.');
}
