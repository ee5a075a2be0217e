import { nextRetryAt } from '../timing.ts';
import type { Assignment } from './assignment.ts';
import { prepareTurn } from './prepare-turn.ts';

/** With the default timing, about a day. */
const maxFailures = 200;
const attemptTimeoutMs = 30_000;

async function cancelRun(assignment: Assignment): Promise<void> {
  const { checkpoint } = assignment.task.state.run;
  if (!checkpoint) return;
  const signal = AbortSignal.any([assignment.signal, AbortSignal.timeout(attemptTimeoutMs)]);
  const { agent, turn } = await prepareTurn(assignment, signal);
  await agent.handler.cancel?.(turn, checkpoint.value);
}

/** Tells the backend to stop the run of a task that has ended. It stays due until the backend has heard. */
export async function stopRun(assignment: Assignment): Promise<void> {
  const { task, services } = assignment;
  const failures = task.state.dueStop?.failures ?? 0;
  let retryAt: number | undefined;
  try {
    await cancelRun(assignment);
  } catch (error) {
    assignment.signal.throwIfAborted();
    if (failures < maxFailures) retryAt = nextRetryAt(failures, services.timing);
    services.logger.warn({ ...task.ref, err: error, willRetry: retryAt !== undefined }, "Could not stop a task's run");
  }
  await assignment.commit(({ dueStop }) => (dueStop?.failures === failures ? [{ type: 'stop-tried', retryAt }] : []));
}
