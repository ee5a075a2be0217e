import type { StatusChange, TaskState } from './task-state.ts';

/** Time never runs backwards in a timeline, whatever the replicas' clocks say. */
export function changeStatus(state: TaskState, change: StatusChange): TaskState {
  const current = { ...change, at: Math.max(change.at, state.current.at) };
  return { ...state, current, changes: [...state.changes, current] };
}
