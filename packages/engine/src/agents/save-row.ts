import type { Json } from '@a2a-gateway/handler';
import { DaemonError } from '../daemon-error.ts';
import { isJsonObject } from '../storable.ts';
import type { AuditRecord } from '../store/audit.ts';
import type { EditedCollection } from '../store/records.ts';
import { isAgentId } from './agent-registry.ts';

const maxTries = 10;

/**
 * Throws to refuse a save or a deletion. It is given the very version that would be replaced: undefined if there is
 * none, and without `updatedAt` for a built-in agent.
 */
export type Precondition = (current: { updatedAt?: Date } | undefined) => void;

function keptBusy(): DaemonError {
  return new DaemonError('overloaded', 'Others keep saving this row, so nothing was changed. Try again.');
}

/**
 * Saves what `plan` makes of the row that it read. If someone else saved in between, it plans again: a save that was
 * checked against the old row could bring back an address that an admin has just changed.
 */
export async function saveRow<T extends { id: string; updatedAt: Date }>(
  rows: Pick<EditedCollection<T>, 'replace'>,
  partition: string,
  plan: () => Promise<{ record: T; row: T | undefined; audit?: AuditRecord }>,
): Promise<T> {
  for (let tries = 0; tries < maxTries; tries++) {
    const { record, row, audit } = await plan();
    // The time tells versions apart, so it must move even within a millisecond or on a slower clock.
    const updatedAt = new Date(Math.max(record.updatedAt.getTime(), (row?.updatedAt.getTime() ?? 0) + 1));
    const saved = { ...record, updatedAt };
    if (await rows.replace(partition, saved, row, audit)) return saved;
  }
  throw keptBusy();
}

/** It has `remove` or `delete`. */
type Deletable<T extends { id: string; updatedAt: Date }> = Pick<EditedCollection<T>, 'replace' | 'remove'> &
  Partial<Pick<EditedCollection<T>, 'delete'>>;

interface Deletion<T> {
  row: T;
  audit: AuditRecord;
}

/** A store that cannot delete on a condition still lets only one of those who saw a version get past it. */
async function claimAndDelete<T extends { id: string; updatedAt: Date }>(
  rows: Deletable<T>,
  partition: string,
  { row, audit }: Deletion<T>,
): Promise<boolean> {
  const claimed = await rows.replace(partition, { ...row, updatedAt: new Date(row.updatedAt.getTime() + 1) }, row);
  if (claimed) await rows.delete?.(partition, row.id, audit);
  return claimed;
}

/** Deletes the row that `check` read and accepted, and no later one. It says whether there was a row. */
export async function deleteRow<T extends { id: string; updatedAt: Date }>(
  rows: Deletable<T>,
  partition: string,
  check: () => Promise<Deletion<T> | undefined>,
): Promise<boolean> {
  for (let tries = 0; tries < maxTries; tries++) {
    const deletion = await check();
    if (!deletion) return false;
    const removing = rows.remove?.(partition, deletion.row, deletion.audit);
    if (await (removing ?? claimAndDelete(rows, partition, deletion))) return true;
  }
  throw keptBusy();
}

export function checkRowId(id: string, field: string): void {
  // No URL can name "." or "..".
  if (isAgentId(id) && id !== '.' && id !== '..') return;
  const rule = '1 to 256 characters of valid Unicode, with no control characters, and not "." or ".."';
  throw new DaemonError('invalid-request', `${field} must be ${rule}.`, { field });
}

export function requireObject(value: Json | undefined, field: string): void {
  if (value === undefined || value === null || isJsonObject(value)) return;
  throw new DaemonError('invalid-request', `${field} must be a JSON object.`, { field });
}
