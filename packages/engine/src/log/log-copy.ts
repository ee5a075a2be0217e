import type { StoredEntry } from '../store/store.ts';
import { fold } from './fold.ts';
import { openingOf, readEntry } from './read-entry.ts';
import type { LogEntry } from './task-event.ts';
import type { TaskState } from './task-state.ts';

/** A task's log as far as it has been read or written. */
export class LogCopy {
  seq = 0;
  state: TaskState | undefined;
  /** The state after entry 1, from which a compacting entry starts again. */
  first: TaskState | undefined;
  entries: LogEntry[] = [];
  /** Of the entries as stored, which stands for the memory that the copy takes. */
  length = 0;
  lastLength = 0;

  static of(stored: readonly StoredEntry[]): LogCopy {
    const log = new LogCopy();
    for (const { seq, body } of stored) log.add(seq, readEntry(body), body.length);
    return log;
  }

  /** How the last entry's body starts, which tells this log from another of the same length. */
  get opening(): string | undefined {
    const last = this.entries.at(-1);
    return last && openingOf(last.id);
  }

  stateAfter(entry: LogEntry): TaskState {
    return fold(entry.compacts ? this.first : this.state, entry.events) as TaskState;
  }

  add(seq: number, entry: LogEntry, length: number, state = this.stateAfter(entry)): void {
    if (entry.compacts) this.entries.length = 1;
    this.entries.push(entry);
    this.first ??= state;
    this.seq = seq;
    this.state = state;
    this.length += length;
    this.lastLength = length;
  }
}
