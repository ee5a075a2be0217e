import type { Access } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import { withDeadline } from '../deadline.ts';
import type { LiveTask } from '../live/live-task.ts';
import type { Desk } from './desk.ts';
import type { CheckedRequest } from './send-request.ts';

export function overloaded(limit: string): DaemonError {
  const cause = `This partition has reached its limit of ${limit}.`;
  return new DaemonError('overloaded', `${cause} Try again when some have finished.`);
}

/** The host's refusal of a message, if its `admit` hook has one. */
export async function askHost(
  { hooks, timing }: Desk,
  { partition, principal }: Access,
  { message, taskId, contextId }: CheckedRequest,
  agentId: string,
): Promise<DaemonError | undefined> {
  const { parts, extras } = message;
  const admission = { partition, principal, agentId, taskId, contextId, parts, metadata: extras?.metadata ?? {} };
  const late = (): Error => new DaemonError('unavailable', 'The message could not be checked in time. Try again.');
  const refusal: unknown = await withDeadline({ ms: timing.callMs, late }, () => hooks.admit?.(admission));
  if (refusal === undefined || refusal === null) return undefined;
  // A hook that returns `false` or a bare reason means to refuse, so nothing else may pass for consent.
  const reason: unknown = Reflect.get(Object(refusal), 'refuse');
  if (typeof reason !== 'string') throw new TypeError('The admit hook must return nothing, or { refuse: "a reason" }');
  return new DaemonError('forbidden', reason);
}

/** For more input to a task that exists. */
export function requireRoom({ workers, limits }: Desk, task: LiveTask): void {
  if (task.length >= limits.taskLength) {
    const cause = `The task has reached its limit of ${limits.taskLength} characters.`;
    throw new DaemonError('message-refused', `${cause} Send a new task, with only the contextId.`);
  }
  const limit = workers.load.lengthReached(task.ref.partition, limits);
  if (limit) throw overloaded(limit);
}
