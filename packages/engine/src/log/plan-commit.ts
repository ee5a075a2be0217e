import type { TaskLimits } from '../limits.ts';
import type { Commit, TaskRef, Work } from '../store/store.ts';
import { compact } from './compact.ts';
import { never, wakeAt } from './due.ts';
import { applyEvent, fold } from './fold.ts';
import { toMessageRecord, toTaskRecord } from './projection.ts';
import { changesSummary, encodeSummary } from './stored-summary.ts';
import type { LogEntry, TaskEvent } from './task-event.ts';
import type { TaskState } from './task-state.ts';

/** This process, as an owner of tasks. */
export interface Replica {
  id: string;
  leaseMs: number;
  /** False once it is shutting down. */
  takesWork: boolean;
  limits: TaskLimits;
}

/** A task's log as far as it has been read. */
export interface LogPosition {
  seq: number;
  state: TaskState | undefined;
  /** The state after entry 1, and every event since: what compaction restates. */
  first: TaskState | undefined;
  since: TaskEvent[];
}

/** A shorter log is not worth rewriting. */
const compactPast = 4;

/** Whoever makes work due on an idle task takes it, and an owner with nothing left to do lets go. */
function ownershipChange(state: TaskState, wake: number, replica: Replica): TaskEvent | undefined {
  const due = wake <= Date.now();
  if (due && state.owner === undefined && replica.takesWork) return { type: 'claimed', owner: replica.id };
  if (!due && state.owner === replica.id) return { type: 'released' };
  return undefined;
}

function workAfter(state: TaskState, wake: number, events: TaskEvent[], replica: Replica): Work | null | undefined {
  if (state.owner === undefined)
    return wake === never ? null : { owner: null, dueInMs: Math.max(0, wake - Date.now()) };
  return events.some(({ type }) => type === 'claimed') ? { owner: state.owner, dueInMs: replica.leaseMs } : undefined;
}

/** Works out the next entry and all that is stored with it. It throws if an event is illegal. */
export function planCommit(
  ref: TaskRef,
  log: LogPosition,
  entry: Pick<LogEntry, 'id' | 'events'>,
  replica: Replica,
): { commit: Commit; events: TaskEvent[] } {
  let state = fold(log.state, entry.events) as TaskState;
  const wake = wakeAt(state, replica.limits);
  const ownership = ownershipChange(state, wake, replica);
  const events = ownership ? [...entry.events, ownership] : entry.events;
  if (ownership) state = applyEvent(state, ownership);

  const changed = state.current !== log.state?.current;
  const relisted = changesSummary(log.state, state);
  const compacted =
    log.first && log.seq >= compactPast && events.some(({ type }) => type === 'finished')
      ? compact(log.first, [...log.since, ...events])
      : undefined;
  const body: LogEntry = compacted ? { id: entry.id, events: compacted, compacts: true } : { id: entry.id, events };
  const commit: Commit = {
    partition: ref.partition,
    taskId: ref.taskId,
    seq: log.seq + 1,
    body: JSON.stringify(body),
    record: relisted ? toTaskRecord(ref, state) : undefined,
    summary: relisted ? encodeSummary(ref, state) : undefined,
    message: changed && state.current.status === 'completed' ? toMessageRecord(ref, state, replica.limits) : undefined,
    work: workAfter(state, wake, events, replica),
    compacts: compacted !== undefined,
  };
  return { commit, events };
}
