import type { Access } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import type { LiveTask } from '../live/live-task.ts';
import { LaterReleaseError } from '../log/read-entry.ts';
import { toOutline } from '../log/stored-summary.ts';
import { type TaskView, toView } from '../log/task-view.ts';
import { mapFew } from '../map-few.ts';
import type { TaskPosition } from '../store/store.ts';
import { type Desk, withTask } from './desk.ts';
import { maySeeView, redact } from './task-access.ts';

type Detail = 'brief' | 'summary' | 'whole';

/** A page ends early once it has read this much of its tasks' logs. A hundred of the largest would fill the heap. */
const maxLengthRead = 32_000_000;

/** The tasks whose stored summary has all that this detail shows. */
async function readOutlines(
  { store }: Desk,
  partition: string,
  page: TaskPosition[],
  detail: Detail,
): Promise<Map<string, TaskView>> {
  if (detail === 'whole' || page.length === 0) return new Map();
  const taskIds = page.map(({ id }) => id);
  const outlines = ((await store.log.summaries?.(partition, taskIds)) ?? [])
    .flatMap((stored) => toOutline(partition, stored) ?? [])
    .filter(({ isCut }) => !isCut || detail === 'brief');
  return new Map(outlines.map(({ view }) => [view.id, view]));
}

/** A task that runs here can be ahead of what is stored. */
function freshest({ tasks }: Desk, stored: TaskView): TaskView {
  using hold = tasks.hold({ partition: stored.partition, taskId: stored.id });
  const { task } = hold;
  const isInStep = task.stored?.current.at === stored.at && task.stored.current.status === stored.status;
  return isInStep && !stored.pause ? toView(task.ref, task.state) : stored;
}

/** `length` is that of the log. A task that is gone or unreadable has no view. */
async function readLog(
  desk: Desk,
  access: Access,
  taskId: string,
  urgent: boolean,
): Promise<{ view?: TaskView; length: number }> {
  try {
    const read = async (task: LiveTask): Promise<{ view: TaskView; length: number }> => {
      await desk.tasks.catchUp(task);
      return { view: toView(task.ref, task.state), length: task.length };
    };
    return await withTask(desk, access, taskId, read, { urgent });
  } catch (error) {
    if (error instanceof LaterReleaseError) return { length: 0 };
    if (DaemonError.is(error, 'unavailable') || DaemonError.is(error, 'overloaded')) throw error;
    if (!DaemonError.is(error))
      desk.logger.error({ partition: access.partition, taskId, err: error }, 'Left an unreadable task out of a list');
    return { length: 0 };
  }
}

/** The listed tasks as the principal may see them, true in this detail. Only the first `reached` were read. */
export async function readPage(
  desk: Desk,
  access: Access,
  page: TaskPosition[],
  detail: Detail,
  urgent: boolean,
): Promise<{ views: TaskView[]; reached: number }> {
  const outlines = await readOutlines(desk, access.partition, page, detail);
  let lengthRead = 0;
  const listed = await mapFew(page, async ({ id }) => {
    if (lengthRead >= maxLengthRead) return undefined;
    const outline = outlines.get(id);
    const { view, length } = outline
      ? { view: freshest(desk, outline), length: 0 }
      : await readLog(desk, access, id, urgent);
    lengthRead += length;
    // A listing may lag, and the id may be another caller's by now.
    return view && maySeeView(access, view) ? [redact(access, view)] : [];
  });
  const reached = listed.filter((task) => task !== undefined);
  return { views: reached.flat(), reached: reached.length };
}
