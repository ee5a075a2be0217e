import type { TaskEvent } from './task-event.ts';
import type { TaskState } from './task-state.ts';

/** Throws unless the event is legal, so that an illegal one never reaches the log. */
export function requireLegal(legal: unknown, state: TaskState, event: TaskEvent): asserts legal {
  if (!legal)
    throw new Error(`Illegal event "${event.type}" for a task that is ${state.current.status} (${state.run.phase})`);
}
