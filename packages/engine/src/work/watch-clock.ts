import { dueAt } from '../log/due.ts';
import type { Assignment } from './assignment.ts';
import { interrupt } from './fail-task.ts';

/** Lapses an approval that has expired, or fails a task that has passed its deadline. */
export function watchClock(assignment: Assignment): Promise<void> {
  const { limits } = assignment.services;
  return assignment.commitIfOpen((state) => {
    if (dueAt('clock', state, limits) > Date.now()) return [];
    if (state.current.pause) return [{ type: 'lapsed', deny: true, at: Date.now() }];
    const reason = `The task passed its deadline of ${limits.taskDeadlineMs / 1000} s. Ask for less, or raise the deadline.`;
    return [interrupt(state, 'failed', { reason })];
  });
}
