import { HandlerError } from '@a2a-gateway/handler';
import { withDeadline } from '../deadline.ts';
import { lacksRunId, type TaskState } from '../log/task-state.ts';
import { nextRetryAt } from '../timing.ts';
import type { Assignment } from './assignment.ts';
import { reasonOf } from './fail-task.ts';
import { prepareTurn } from './prepare-turn.ts';

/** With the default timing, about a day. */
const maxFailures = 200;
/** Stopping is quick or stuck, and a stuck attempt delays the next. */
const maxAttemptMs = 30_000;

export async function cancelRun(assignment: Assignment, state: TaskState): Promise<void> {
  const { checkpoint } = state.run;
  if (!checkpoint) return;
  const ms = Math.min(assignment.services.timing.callMs, maxAttemptMs);
  const late = (): Error => new HandlerError(`The backend did not answer within ${ms / 1000} s.`);
  const { agent, turn } = await prepareTurn(assignment, { state });
  await withDeadline({ ms, signal: turn.signal, late }, (signal) =>
    agent.handler.cancel?.({ ...turn, signal }, checkpoint.value),
  );
}

/** Whether a run may be going that nobody can name. A chat ends with its connection, and a failure has said so. */
function isUnnamed({ missedRunId, task: { state } }: Assignment): boolean {
  return missedRunId && lacksRunId(state) && state.request.mode === 'task' && state.current.status !== 'failed';
}

/** Stops the children and the run of a task that has ended. It stays due until the backend has heard. */
export async function stopRun(assignment: Assignment): Promise<void> {
  const { task, services } = assignment;
  const failures = task.state.dueStop?.failures ?? 0;
  let failure: { retryAt?: number; problem?: string } = {};
  try {
    // Neither depends on the other's success: the backend may be down, and a child unreadable.
    await services.cancelChildren(task.ref, task.state).finally(() => cancelRun(assignment, task.state));
    if (isUnnamed(assignment)) failure = { problem: 'Its id was never stored.' };
  } catch (error) {
    assignment.signal.throwIfAborted();
    const willRetry = failures < maxFailures;
    failure = { problem: reasonOf(error), retryAt: willRetry ? nextRetryAt(failures, services.timing) : undefined };
    services.logger.warn({ ...task.ref, err: error, willRetry }, "Could not stop a task's run");
  }
  await assignment.commit(({ dueStop }) =>
    dueStop?.failures === failures ? [{ type: 'stop-tried', ...failure }] : [],
  );
}
