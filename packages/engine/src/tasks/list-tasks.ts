import type { Access } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import { maxCounted } from '../limits.ts';
import type { LiveTask } from '../live/live-task.ts';
import { storedStatus } from '../log/projection.ts';
import { LaterReleaseError } from '../log/read-entry.ts';
import { toOutline } from '../log/stored-summary.ts';
import type { TaskStatus } from '../log/task-event.ts';
import { briefOf, summaryOf, type TaskBrief, type TaskSummary } from '../log/task-summary.ts';
import { type TaskView, toView } from '../log/task-view.ts';
import { mapFew } from '../map-few.ts';
import type { TaskPosition } from '../store/store.ts';
import { type Desk, withTask } from './desk.ts';
import { checkId } from './send-request.ts';
import { maySeeView, redact, visibleTasks } from './task-access.ts';

/** How much of each task a list gives. Only `whole` reads every task's log. */
export interface TaskDetails {
  brief: TaskBrief;
  summary: TaskSummary;
  whole: TaskView;
}

export interface ListRequest<Detail extends keyof TaskDetails = 'summary'> {
  /** Default: `summary`. */
  detail?: Detail;
  agentId?: string;
  contextId?: string;
  status?: TaskStatus;
  awaitingApproval?: true;
  /** Inclusive. */
  updatedSince?: Date;
  /** An earlier page's `next`. */
  after?: TaskPosition;
  /** From 1 to 100. Default: 50. A page of very large tasks can be shorter, so only `next` tells of the end. */
  limit?: number;
}

export interface TaskPage<Task = TaskSummary> {
  tasks: Task[];
  next?: TaskPosition;
  /** Counts up to 10,000, so that a listing costs the same however many tasks are stored. */
  total: number;
}

const maxPageSize = 100;
/** A page ends early once it has read this much of its tasks' logs. A hundred of the largest would fill the heap. */
const maxLengthRead = 32_000_000;

const shapes: { [Detail in keyof TaskDetails]: (task: TaskView) => TaskDetails[Detail] } = {
  brief: briefOf,
  summary: summaryOf,
  whole: (task) => task,
};

/** The tasks whose stored summary has all that this detail shows. */
async function readOutlines(
  { store }: Desk,
  partition: string,
  page: TaskPosition[],
  detail: keyof TaskDetails,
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
    const read = ({ ref, state, length }: LiveTask): { view: TaskView; length: number } => ({
      view: toView(ref, state),
      length,
    });
    return await withTask(desk, access, taskId, read, { urgent });
  } catch (error) {
    if (error instanceof LaterReleaseError) return { length: 0 };
    if (DaemonError.is(error, 'unavailable') || DaemonError.is(error, 'overloaded')) throw error;
    if (!DaemonError.is(error))
      desk.logger.error({ partition: access.partition, taskId, err: error }, 'Left an unreadable task out of a list');
    return { length: 0 };
  }
}

export async function listTasks<Detail extends keyof TaskDetails>(
  desk: Desk,
  access: Access,
  request: ListRequest<Detail>,
): Promise<TaskPage<TaskDetails[Detail]>> {
  const { store, limits } = desk;
  const { detail = 'summary' as Detail } = request;
  const { partition } = access;
  const { agentId = access.agentId, contextId, status, awaitingApproval, updatedSince, after, limit = 50 } = request;
  checkId(contextId, 'contextId', limits);
  checkId(after?.id, 'pageToken', limits);
  if (!Number.isInteger(limit) || limit < 1 || limit > maxPageSize)
    throw new DaemonError('invalid-request', `limit must be from 1 to ${maxPageSize}.`, { field: 'limit' });
  if (status !== undefined && !Object.hasOwn(storedStatus, status)) {
    const statuses = Object.keys(storedStatus).join(', ');
    throw new DaemonError('invalid-request', `status must be one of ${statuses}.`, { field: 'status' });
  }
  if (!Object.hasOwn(shapes, detail))
    throw new DaemonError('invalid-request', 'detail must be brief, summary or whole.', { field: 'detail' });
  if (agentId !== (access.agentId ?? agentId)) return { tasks: [], total: 0 };
  const filters = { contextId, awaitingApproval, updatedSince, status: status && storedStatus[status] };
  const query = { ...filters, ...visibleTasks({ ...access, agentId }) };
  const [found, total] = await Promise.all([
    store.log.list(partition, query, { after, limit: limit + 1 }),
    store.log.count(partition, query, maxCounted),
  ]);
  const page = found.slice(0, limit);
  const outlines = await readOutlines(desk, partition, page, detail);
  let lengthRead = 0;
  const listed = await mapFew(page, async ({ id }) => {
    if (lengthRead >= maxLengthRead) return undefined;
    const outline = outlines.get(id);
    const { view, length } = outline
      ? { view: freshest(desk, outline), length: 0 }
      : await readLog(desk, access, id, query.awaitingApproval === true);
    lengthRead += length;
    // A listing may lag, and the id may be another caller's by now.
    return view && maySeeView(access, view) ? [shapes[detail](redact(access, view))] : [];
  });
  const reached = listed.filter((task) => task !== undefined);
  return { tasks: reached.flat(), total, next: found.length > reached.length ? page[reached.length - 1] : undefined };
}
