import { HandlerError } from '@a2a-gateway/handler';
import type { FinalStatus, TaskEvent } from '../log/task-event.ts';
import type { TaskState } from '../log/task-state.ts';
import type { Assignment } from './assignment.ts';

const maxReasonLength = 2_000;

function hasChildrenHere({ children = [] }: TaskState): boolean {
  return children.some(({ local }) => local);
}

/** Ends a task from outside its run, which may therefore still be going. */
export function interrupt(state: TaskState, status: FinalStatus, detail: { reason?: string; by?: string }): TaskEvent {
  return {
    type: 'finished',
    status,
    ...detail,
    stopRun: state.run.phase !== 'queued' || hasChildrenHere(state),
    at: Date.now(),
  };
}

/** Only a `HandlerError` is written for callers; any other stays in the gateway's log. */
export function reasonOf(error: unknown): string {
  if (HandlerError.is(error)) return error.message.slice(0, maxReasonLength);
  return "The agent failed unexpectedly. The gateway's log has the cause.";
}

/** Ends the task for an error. */
export function failTask(assignment: Assignment, error: unknown): Promise<void> {
  assignment.signal.throwIfAborted();
  const { task, services } = assignment;
  if (!HandlerError.is(error))
    services.logger.error({ ...task.ref, err: error }, 'A handler threw an unexpected error');
  const code = HandlerError.is(error) && error.code;
  const status = code === 'canceled' || code === 'rejected' ? code : 'failed';
  const reason = reasonOf(error);
  // A failure such as a timeout can leave the backend running, with nobody to read its answer.
  return assignment.commitIfOpen((state) => [
    status === 'failed' || hasChildrenHere(state)
      ? interrupt(state, status, { reason })
      : { type: 'finished', status, reason, at: Date.now() },
  ]);
}
