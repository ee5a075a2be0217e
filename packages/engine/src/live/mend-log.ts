import { applyEvent } from '../log/fold.ts';
import { IllegalEventError } from '../log/illegal-event.ts';
import { LogCopy } from '../log/log-copy.ts';
import { planRestore, type Replica } from '../log/plan-commit.ts';
import type { LogEntry, TaskEvent } from '../log/task-event.ts';
import { isFinished, type TaskState } from '../log/task-state.ts';
import type { TaskLogStore, TaskRef } from '../store/store.ts';

function ownersIn(entries: readonly LogEntry[]): string[] {
  return entries.flatMap(({ events }) =>
    events.flatMap((event) => (event.type === 'claimed' && !event.reprieve ? event.owner : [])),
  );
}

/** The copy's entries that the store lacks, unless the task has since gone its own way. */
function lostEntries(copy: LogCopy, stored: LogCopy): LogEntry[] {
  if (!stored.state || stored.entries[0]?.id !== copy.entries[0]?.id) return [];
  const onlyIn = ({ entries }: LogCopy, other: LogCopy): LogEntry[] => {
    const ids = new Set(other.entries.map(({ id }) => id));
    return entries.filter(({ id }) => !ids.has(id));
  };
  const [lost, added] = [onlyIn(copy, stored), onlyIn(stored, copy)];
  if (added.some(({ compacts }) => compacts)) return [];
  if (!lost.some(({ compacts }) => compacts)) return ownersIn(added).length > 0 ? [] : lost;
  // The copy has dropped the entries that its last restates, so only an owner that it never knew is new.
  const known = new Set(ownersIn(copy.entries));
  return isFinished(stored.state) || ownersIn(added).some((owner) => !known.has(owner)) ? [] : lost;
}

function stillLegal(state: TaskState | undefined, events: readonly TaskEvent[]): TaskEvent[] {
  return events.filter((event) => {
    try {
      state = applyEvent(state, event);
      return true;
    } catch (error) {
      if (error instanceof IllegalEventError) return false;
      throw error;
    }
  });
}

/**
 * A failover to a standby that lagged leaves this process knowing entries that the store has lost. This appends them
 * again under their own ids, so that replicas which do the same store each once, and returns the log as it then is.
 */
export async function mendLog(log: TaskLogStore, ref: TaskRef, copy: LogCopy, replica: Replica): Promise<LogCopy> {
  for (let refusedAt = -1; ; ) {
    const stored = LogCopy.of(await log.read(ref, 0));
    if (stored.seq === refusedAt) throw new Error("The store refuses the entry after the last of a task's log");
    let isWhole = true;
    for (const lost of lostEntries(copy, stored)) {
      const entry = { ...lost, events: stillLegal(lost.compacts ? stored.first : stored.state, lost.events) };
      const commit = planRestore(ref, stored, entry, replica);
      isWhole = await log.append(commit);
      if (!isWhole) break;
      stored.add(commit.seq, entry, commit.body.length);
    }
    if (isWhole) return stored;
    refusedAt = stored.seq;
  }
}
