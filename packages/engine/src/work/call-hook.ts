import { withDeadline } from '../deadline.ts';
import { finishHookId } from '../log/task-event.ts';
import { toView } from '../log/task-view.ts';
import { nextRetryAt } from '../timing.ts';
import type { Assignment } from './assignment.ts';

/** Calls the host's `onTaskFinished`. It stays due until a call has returned. */
export async function callHook(assignment: Assignment): Promise<void> {
  const { task, services, signal } = assignment;
  const { hooks, timing, logger } = services;
  const failures = task.state.dueHook?.failures ?? 0;
  const late = (): Error => new Error(`onTaskFinished took longer than ${timing.callMs / 1000} s.`);
  using _input = await assignment.persist(() => services.tasks.needInput(task));
  let retryAt: number | undefined;
  try {
    await withDeadline({ ms: timing.callMs, signal, late }, (calling) =>
      hooks.onTaskFinished?.(toView(task.ref, task.state), { signal: calling }),
    );
  } catch (error) {
    signal.throwIfAborted();
    retryAt = nextRetryAt(failures, timing);
    logger.error({ ...task.ref, err: error }, 'onTaskFinished failed, and will be called again');
  }
  await assignment.commit(({ dueHook }) =>
    dueHook?.failures === failures ? [{ type: 'push-tried', id: finishHookId, change: 0, retryAt }] : [],
  );
}
