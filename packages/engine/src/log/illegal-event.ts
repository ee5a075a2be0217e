import type { TaskEvent } from './task-event.ts';
import type { TaskState } from './task-state.ts';

export class IllegalEventError extends Error {}

/** Throws unless the event is legal, so that an illegal one never reaches the log. */
export function requireLegal(legal: unknown, state: TaskState, event: TaskEvent): asserts legal {
  if (legal) return;
  const { current, run } = state;
  throw new IllegalEventError(`Illegal event "${event.type}" for a task that is ${current.status} (${run.phase})`);
}
