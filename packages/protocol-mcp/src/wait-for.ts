import { isFinal, type Subscription, type TaskUpdate, type TaskView } from '@a2a-gateway/engine';
import type { ServerContext } from '@modelcontextprotocol/server';
import type { Caller } from './caller.ts';
import { shorten } from './shorten.ts';

const reportEveryMs = 500;

function describe(update: TaskUpdate): string {
  if (update.type === 'status') return update.task.pause ? 'waiting for approval' : update.task.status;
  if (update.type !== 'progress') return 'writing the answer';
  const { progress } = update;
  const doing = progress.kind === 'tool' ? `${progress.tool} ${progress.status}` : progress.kind;
  return shorten(progress.detail ? `${doing}: ${progress.detail}` : doing, 200);
}

/** Tells a client that asked for progress of the latest update, however many there are. */
function reportProgress({ mcpReq }: ServerContext, task: TaskView): Disposable & { note(update: TaskUpdate): void } {
  const progressToken = mcpReq._meta?.progressToken;
  let latest: TaskUpdate = { type: 'status', task };
  let reported: string | undefined;
  let progress = 0;
  const report = (): void => {
    const message = `Task ${task.id}: ${describe(latest)}`;
    if (progressToken === undefined || message === reported) return;
    reported = message;
    const params = { progressToken, progress: ++progress, message };
    // It fails only when the client has left, which ends the wait anyway.
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  };
  report();
  const timer = progressToken === undefined ? undefined : setInterval(report, reportEveryMs);
  return {
    note(update) {
      latest = update;
    },
    [Symbol.dispose]: () => clearInterval(timer),
  };
}

/** The task at its next pause or its end, or as it is when the time is up. */
export async function waitFor(
  caller: Caller,
  context: ServerContext,
  subscription: Subscription,
  { seenApproval, ms = Infinity }: { seenApproval?: string; ms?: number } = {},
): Promise<TaskView> {
  const close = (): void => subscription.close();
  using cleanUp = new DisposableStack();
  cleanUp.defer(close);
  const hasNews = ({ status, pause }: TaskView): boolean =>
    isFinal(status) || (pause !== undefined && !(pause.kind === 'approval' && pause.id === seenApproval));
  const task = subscription.current();
  const waitMs = Math.min(ms, caller.waitMs);
  if (hasNews(task) || waitMs <= 0 || caller.hurry.aborted) return task;

  const timer = setTimeout(close, waitMs);
  cleanUp.defer(() => clearTimeout(timer));
  caller.hurry.addEventListener('abort', close);
  cleanUp.defer(() => caller.hurry.removeEventListener('abort', close));
  caller.openStream();
  caller.allowResuming({ taskId: task.id, seenApproval, until: Date.now() + waitMs });
  const progress = cleanUp.use(reportProgress(context, task));
  return await new Promise((resolve) => {
    subscription.listen(
      (update) => (update.type === 'status' && hasNews(update.task) ? close() : progress.note(update)),
      () => resolve(subscription.current()),
    );
  });
}
