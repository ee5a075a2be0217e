import type { TaskLimits } from '../limits.ts';
import { smallTaskLength } from '../memory.ts';
import type { Commit, TaskRef, Work } from '../store/store.ts';
import { compact } from './compact.ts';
import { never, wakeAt } from './due.ts';
import { applyEvent, fold } from './fold.ts';
import type { LogCopy } from './log-copy.ts';
import { toMessageRecord, toTaskRecord } from './projection.ts';
import { changesSummary, encodeSummary } from './stored-summary.ts';
import { taskRecords } from './task-audit.ts';
import { finishHookId, type LogEntry, type TaskEvent } from './task-event.ts';
import { isFinished, type TaskState } from './task-state.ts';
import { usageChange } from './usage-change.ts';

/** This process, as an owner of tasks. */
export interface Replica {
  id: string;
  leaseMs: number;
  /** False once it is shutting down. */
  takesWork: boolean;
  /** Whether the partition has memory here for one more worker. */
  hasRoom(partition: string): boolean;
  /** Whether the task must wait because its tenant is out of service. */
  holdsBack(partition: string, state: TaskState): boolean;
  /** Whether the host has an `onTaskFinished` hook. */
  hasFinishHook: boolean;
  limits: TaskLimits;
}

type NewEntry = Pick<LogEntry, 'id' | 'events'>;

/** A shorter log is not worth rewriting. */
const compactPast = 4;

/** Whether this replica may take on a task of this length. A cancel or an answer to a small one never waits for room. */
export function mayOwn(replica: Replica, { partition }: TaskRef, state: TaskState, length: number): boolean {
  const isPressing = state.dueReply !== undefined || isFinished(state);
  return (isPressing && length <= smallTaskLength) || replica.hasRoom(partition);
}

/** Whoever makes work due on an idle task takes it, and an owner with nothing left to do lets go. */
function ownershipChange(ref: TaskRef, log: LogCopy, state: TaskState, replica: Replica): TaskEvent | undefined {
  if (wakeAt(state, replica.limits) > Date.now()) return state.owner === replica.id ? { type: 'released' } : undefined;
  if (state.owner !== undefined || !replica.takesWork) return undefined;
  // A new task was let in, and given its room, before it was accepted.
  const takes = log.seq === 0 || (!replica.holdsBack(ref.partition, state) && mayOwn(replica, ref, state, log.length));
  return takes ? { type: 'claimed', owner: replica.id } : undefined;
}

function workAfter(state: TaskState, events: TaskEvent[], replica: Replica): Work | null | undefined {
  if (state.owner !== undefined)
    return events.some(({ type }) => type === 'claimed') ? { owner: state.owner, dueInMs: replica.leaseMs } : undefined;
  const wake = wakeAt(state, replica.limits);
  return wake === never ? null : { owner: null, dueInMs: Math.max(0, wake - Date.now()) };
}

function toCommit(ref: TaskRef, log: LogCopy, body: LogEntry, state: TaskState, replica: Replica): Commit {
  const isCompleted = state.current !== log.state?.current && state.current.status === 'completed';
  const relisted = changesSummary(log.state, state);
  return {
    partition: ref.partition,
    taskId: ref.taskId,
    seq: log.seq + 1,
    body: JSON.stringify(body),
    follows: log.opening,
    record: relisted ? toTaskRecord(ref, state) : undefined,
    summary: relisted ? encodeSummary(ref, state) : undefined,
    message: isCompleted ? toMessageRecord(ref, state, replica.limits) : undefined,
    compacts: body.compacts === true,
    audit: taskRecords(ref, log.state, state),
    usage: usageChange(log.state, state),
  };
}

/** Works out the next entry and all that is stored with it. It throws if an event is illegal. */
export function planCommit(
  ref: TaskRef,
  log: LogCopy,
  { id, events: proposed }: NewEntry,
  replica: Replica,
): { commit: Commit; events: TaskEvent[] } {
  const events = [...proposed];
  let state = fold(log.state, events) as TaskState;
  const add = (event: TaskEvent | undefined): void => {
    if (!event) return;
    events.push(event);
    state = applyEvent(state, event);
  };
  if (replica.hasFinishHook && isFinished(state) && !(log.state && isFinished(log.state)))
    add({ type: 'push-tried', id: finishHookId, change: 0, retryAt: 0 });
  add(ownershipChange(ref, log, state, replica));

  let body: LogEntry = { id, events };
  if (log.first && log.seq >= compactPast && events.some(({ type }) => type === 'finished')) {
    const since = log.entries.slice(1).flatMap((entry) => entry.events);
    body = { id, events: compact(log.first, [...since, ...events]), compacts: true };
  }
  const commit = toCommit(ref, log, body, state, replica);
  commit.work = workAfter(state, events, replica);
  return { commit, events };
}

/** Stores an entry again as it was, after the store lost it. */
export function planRestore(ref: TaskRef, log: LogCopy, entry: LogEntry, replica: Replica): Commit {
  const state = log.stateAfter(entry);
  return { ...toCommit(ref, log, entry, state, replica), work: workAfter(state, entry.events, replica) };
}
