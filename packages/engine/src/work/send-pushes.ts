import { DaemonError } from '../daemon-error.ts';
import { requireOpen } from '../keyring.ts';
import { decisionAt, owedChange } from '../log/due.ts';
import { derivedId } from '../log/ids.ts';
import type { PushTarget, TaskState } from '../log/task-state.ts';
import { toView } from '../log/task-view.ts';
import { nextRetryAt } from '../timing.ts';
import type { Assignment } from './assignment.ts';

/** With the default timing, about four hours for each notification. */
const maxFailures = 40;

async function sendNext(assignment: Assignment, state: TaskState, target: PushTarget): Promise<void> {
  const { task, services, signal } = assignment;
  const change = owedChange(state, target);
  const current = change === undefined ? undefined : state.changes[change];
  if (change === undefined || !current || target.retryAt > Date.now()) return;
  const { config, failures, next } = target;
  let retryAt: number | undefined;
  try {
    requireOpen(config);
    const view = toView(task.ref, { ...state, current });
    const idOf = (kind: string): string =>
      derivedId([task.ref.partition, task.ref.taskId, state.changes[0]?.at, change, kind]);
    const decision = config.reportsDecisions ? decisionAt(state, change) : undefined;
    if (decision) await services.sendPush(config, view, signal, { id: idOf('decision'), decision });
    const isPending = current === state.current && current.pause?.kind === 'approval';
    if (!decision || isPending) await services.sendPush(config, view, signal, { id: idOf('status') });
    services.observer.pushed(config, 'delivered');
  } catch (error) {
    signal.throwIfAborted();
    // The gateway's own refusal, as of a private address, would be the same next time.
    const isRefused = DaemonError.is(error, 'invalid-request');
    if (!isRefused && failures < maxFailures) retryAt = nextRetryAt(failures, services.timing);
    services.observer.pushed(config, retryAt === undefined ? 'abandoned' : 'failed');
    const reason = error instanceof Error ? error.message : String(error);
    services.logger.warn({ ...task.ref, reason, willRetry: retryAt !== undefined }, 'Could not deliver a webhook');
  }
  await assignment.commit(({ pushes }) => {
    const now = pushes.find((candidate) => candidate.config.id === config.id);
    return now?.next === next && now.failures === failures
      ? [{ type: 'push-tried', id: config.id, change, retryAt }]
      : [];
  });
}

/** Sends each webhook its next stored status change. The one after waits for that, which keeps them in order. */
export async function sendPushes(assignment: Assignment): Promise<void> {
  const state = assignment.task.stored;
  await Promise.all(state?.pushes.map((target) => sendNext(assignment, state, target)) ?? []);
}
