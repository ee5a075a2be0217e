import { DaemonError } from '../daemon-error.ts';
import { isFinal } from '../log/task-state.ts';
import { replayOf, type TaskUpdate, type TaskView } from '../log/task-view.ts';
import type { Subscription } from './subscription.ts';

function cutShort(signal: AbortSignal | undefined): unknown {
  const message = 'The daemon stopped before the task did. The task goes on: ask again later, or ask another replica.';
  return signal?.aborted ? signal.reason : new DaemonError('unavailable', message);
}

function closeOnAbort(subscription: Subscription, signal: AbortSignal | undefined): Disposable {
  const close = (): void => subscription.close();
  if (signal?.aborted) close();
  signal?.addEventListener('abort', close);
  return {
    [Symbol.dispose]() {
      signal?.removeEventListener('abort', close);
      close();
    },
  };
}

export async function waitFor(subscription: Subscription, signal?: AbortSignal): Promise<TaskView> {
  using _open = closeOnAbort(subscription, signal);
  const task = await subscription.settled();
  if (task.status === 'submitted' || task.status === 'working') throw cutShort(signal);
  return task;
}

export async function* updatesFrom(
  subscribe: () => Promise<Subscription>,
  signal?: AbortSignal,
): AsyncGenerator<TaskUpdate> {
  const subscription = await subscribe();
  using _open = closeOnAbort(subscription, signal);
  const unread = replayOf(subscription.snapshot);
  let hasEnded = false;
  let wake = (): void => {};
  subscription.listen(
    (update) => {
      unread.push(update);
      wake();
    },
    () => {
      hasEnded = true;
      wake();
    },
  );
  while (unread.length > 0 || !hasEnded) {
    if (unread.length === 0) {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
    for (const update of unread.splice(0)) {
      signal?.throwIfAborted();
      yield update;
      if (update.type === 'status' && isFinal(update.task.status)) return;
    }
  }
  throw cutShort(signal);
}
