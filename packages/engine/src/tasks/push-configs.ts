import type { Access } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import type { TaskLimits } from '../limits.ts';
import { approvalWebhookFormat } from '../log/due.ts';
import type { PushConfig, TaskEvent } from '../log/task-event.ts';
import type { TaskState } from '../log/task-state.ts';

/** Leaves out the partition's approval webhook, which is not the caller's to see or change. */
export function callerPushes(state: TaskState): PushConfig[] {
  return state.pushes.map(({ config }) => config).filter(({ format }) => format !== approvalWebhookFormat);
}

export function addPush(state: TaskState, config: PushConfig, { pushConfigsPerTask: limit }: TaskLimits): TaskEvent[] {
  if (callerPushes(state).filter(({ id }) => id !== config.id).length >= limit) {
    throw new DaemonError('invalid-request', `A task can have ${limit} push configurations. Delete one first.`);
  }
  return [{ type: 'push-set', config }];
}

/** Push configurations hold their caller's credentials. */
export function requireOwnPushes({ principal }: Access, state: TaskState): void {
  const isSender = principal.role !== 'approver' && principal.subject === state.request.caller;
  if (isSender || principal.role === 'admin') return;
  throw new DaemonError('forbidden', 'Only the one who sent a task may manage its push configurations.');
}
