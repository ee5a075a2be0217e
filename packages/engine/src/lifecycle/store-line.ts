import { DaemonError } from '../daemon-error.ts';
import { never, wakeAt } from '../log/due.ts';
import { LogCopy } from '../log/log-copy.ts';
import { toTaskRecord } from '../log/projection.ts';
import { encodeSummary } from '../log/stored-summary.ts';
import type { LogEntry } from '../log/task-event.ts';
import type { TaskState } from '../log/task-state.ts';
import { Shelf } from '../store/shelves.ts';
import type { TaskRef } from '../store/store.ts';
import type { Desk } from '../tasks/desk.ts';
import type { Line } from './file-lines.ts';

/**
 * Appends the entries as they were, with no message, audit record or usage: the file has those on lines of their own.
 * An entry that loses was stored by an earlier try.
 */
async function storeTask({ store, limits }: Desk, ref: TaskRef, entries: readonly LogEntry[]): Promise<void> {
  const bodies = entries.map((entry) => JSON.stringify(entry));
  const state = LogCopy.of(bodies.map((body, index) => ({ seq: index + 1, body }))).state as TaskState;
  // The replica that had an ended task's webhooks in hand does not serve this store.
  const released: LogEntry = { id: `imported-${bodies.length}`, events: [{ type: 'released' }] };
  if (state.owner !== undefined) bodies.push(JSON.stringify(released));
  const listing = { record: toTaskRecord(ref, state), summary: encodeSummary(ref, state) };
  const wake = wakeAt(state, limits);
  const work = wake === never ? null : { owner: null, dueInMs: Math.max(0, wake - Date.now()) };
  for (const [index, body] of bodies.entries()) {
    const isLast = index === bodies.length - 1;
    await store.log.append({ ...ref, seq: index + 1, body, ...(index === 0 && listing), ...(isLast && { work }) });
  }
}

function required<T>(member: T | undefined, what: string): T {
  if (member) return member;
  throw new DaemonError('not-supported', `The file has ${what}, which this gateway's store cannot keep.`);
}

export async function storeLine(desk: Desk, partition: string, { type, row }: Line): Promise<unknown> {
  const { store } = desk;
  switch (type) {
    case 'agent':
      return store.agents.put(partition, row);
    case 'setting':
      return store.settings.put(partition, row);
    case 'note': {
      const { shelf, ...note } = row;
      if (shelf === 'retired') await desk.agents.retired.index.put(partition);
      return store.settings.put(new Shelf(store, shelf, partition).partition, note);
    }
    case 'key':
      return store.keys.put(partition, row);
    case 'task':
      return storeTask(desk, { partition, taskId: row.id }, row.entries);
    case 'record':
      return store.tasks.put(partition, row);
    case 'message':
      return store.messages.put(partition, row);
    case 'audit':
      return required(store.audit, 'an audit trail').append(partition, row);
    case 'usage':
      return required(store.usage, 'usage').restore(partition, [row]);
    case 'budget':
      return required(store.usage, 'budgets').budgets.replace(partition, row, undefined);
    case 'end':
      return undefined;
  }
}
