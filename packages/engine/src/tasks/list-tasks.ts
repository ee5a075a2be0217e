import type { Access } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import { maxCounted } from '../limits.ts';
import { storedStatus } from '../log/projection.ts';
import type { TaskStatus } from '../log/task-event.ts';
import { briefOf, summaryOf, type TaskBrief, type TaskSummary } from '../log/task-summary.ts';
import type { TaskView } from '../log/task-view.ts';
import { checkFilter } from '../storable.ts';
import type { TaskPosition, TaskQuery } from '../store/store.ts';
import type { Desk } from './desk.ts';
import { readPage } from './read-page.ts';
import { searchTasks } from './search-tasks.ts';
import { checkId } from './send-request.ts';
import { visibleTasks } from './task-access.ts';
import { byDeadline } from './urgent-approvals.ts';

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
  caller?: string;
  awaitingApproval?: true;
  /**
   * Text in the id, the caller or the preview, in any case. A page looks at 1,000 tasks at most, so it can be empty and
   * still have a `next`. `total` ignores it.
   */
  search?: string;
  /** Default: `latest`. `deadline` needs `awaitingApproval`, and puts the approval that lapses soonest first. */
  order?: 'latest' | 'deadline';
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

const shapes: { [Detail in keyof TaskDetails]: (task: TaskView) => TaskDetails[Detail] } = {
  brief: briefOf,
  summary: summaryOf,
  whole: (task) => task,
};

/** Up to one more than `limit`, which tells that there is another page. */
async function findTasks(
  desk: Desk,
  access: Access,
  query: TaskQuery,
  { search, order, after }: Pick<ListRequest, 'search' | 'order' | 'after'>,
  limit: number,
): Promise<{ found: TaskPosition[]; stoppedAt?: TaskPosition }> {
  const page = { after, limit: limit + 1 };
  if (order === 'deadline') return { found: await byDeadline(desk, access, query, page) };
  if (search) return searchTasks(desk, access, query, { ...page, search });
  return { found: await desk.store.log.list(access.partition, query, page) };
}

export async function listTasks<Detail extends keyof TaskDetails>(
  desk: Desk,
  access: Access,
  request: ListRequest<Detail>,
): Promise<TaskPage<TaskDetails[Detail]>> {
  const { store, limits } = desk;
  const { detail = 'summary' as Detail, caller, search, order } = request;
  const { partition } = access;
  const { agentId = access.agentId, contextId, status, awaitingApproval, updatedSince, after, limit = 50 } = request;
  checkId(contextId, 'contextId', limits);
  checkId(after?.id, 'pageToken', limits);
  checkFilter({ caller });
  if (order === 'deadline' && (!awaitingApproval || search)) {
    const message = 'The order "deadline" needs awaitingApproval, and takes no search.';
    throw new DaemonError('invalid-request', message, { field: 'order' });
  }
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
  const query = { ...filters, caller, ...visibleTasks({ ...access, agentId }) };
  if (query.caller !== (caller ?? query.caller)) return { tasks: [], total: 0 };
  const [{ found, stoppedAt }, total] = await Promise.all([
    findTasks(desk, access, query, request, limit),
    store.log.count(partition, query, maxCounted),
  ]);
  const page = found.slice(0, limit);
  const { views, reached } = await readPage(desk, access, page, detail, query.awaitingApproval === true);
  return { tasks: views.map(shapes[detail]), total, next: found.length > reached ? page[reached - 1] : stoppedAt };
}
