import type { TaskLimits } from '../limits.ts';
import { type Decision, isFinished, type PushTarget, type TaskState } from './task-state.ts';

/** The kinds of work that a task's owner does. */
export const duties = ['reply', 'run', 'clock', 'stop', 'push', 'hook'] as const;
export type Duty = (typeof duties)[number];

export const never = Number.POSITIVE_INFINITY;
const now = 0;

export const approvalWebhookFormat = 'approval';

/** The decision on the approval that the status change with this index closed, if it closed one. */
export function decisionAt({ changes, decisions }: TaskState, index: number): Decision | undefined {
  const before = changes[index - 1]?.pause;
  if (before?.kind !== 'approval' || changes[index]?.pause?.id === before.id) return undefined;
  return decisions.findLast(({ approvalId }) => approvalId === before.id);
}

/** The index of the status change that this target is owed, if any. */
export function owedChange(state: TaskState, target: PushTarget): number | undefined {
  const last = state.changes.length - 1;
  if (target.next > last) return undefined;
  if (target.config.format !== approvalWebhookFormat) return target.next;
  for (let index = target.next; target.config.reportsDecisions && index <= last; index++)
    if (decisionAt(state, index)) return index;
  return state.current.pause?.kind === 'approval' ? last : undefined;
}

/** When a duty falls due, in epoch milliseconds. */
export function dueAt(duty: Duty, state: TaskState, limits: TaskLimits): number {
  if (duty === 'push') {
    return Math.min(
      ...state.pushes.map((target) => (owedChange(state, target) === undefined ? never : target.retryAt)),
    );
  }
  if (duty === 'stop') return state.dueStop?.retryAt ?? never;
  if (duty === 'hook') return state.dueHook?.retryAt ?? never;
  if (isFinished(state)) return never;
  const { pause, at } = state.current;
  switch (duty) {
    case 'reply':
      return state.dueReply ? now : never;
    case 'run':
      return state.dueReply || (pause && state.run.phase !== 'started') ? never : now;
    case 'clock':
      if (!pause) return at + limits.taskDeadlineMs;
      return pause.kind === 'approval' ? pause.expiresAt : never;
  }
}

/** When the task next needs an owner. */
export function wakeAt(state: TaskState, limits: TaskLimits): number {
  return Math.min(...duties.map((duty) => dueAt(duty, state, limits)));
}
