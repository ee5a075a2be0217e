import type { TaskState } from './task-state.ts';

type Report = TaskState['progress'][number];

const maxKept = 200;
/** Failures may take this many places, so that the latest reports always have some. */
const maxOldFailures = 100;

/** Makes room by dropping the oldest report, but keeps a failed tool call in preference to the rest. */
export function addProgress(state: TaskState, report: Report): TaskState {
  const { progress, progressOmitted = 0 } = state;
  if (progress.length < maxKept) return { ...state, progress: [...progress, report] };
  const oldest = progress.findIndex((step) => step.kind !== 'tool' || step.status !== 'failed');
  const dropped = oldest < 0 || oldest > maxOldFailures ? 0 : oldest;
  return { ...state, progress: [...progress.toSpliced(dropped, 1), report], progressOmitted: progressOmitted + 1 };
}
