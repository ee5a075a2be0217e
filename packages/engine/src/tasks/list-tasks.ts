import type { Access } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import { maxCounted } from '../limits.ts';
import { storedStatus } from '../log/projection.ts';
import type { TaskStatus } from '../log/task-event.ts';
import type { TaskView } from '../log/task-view.ts';
import type { TaskPosition } from '../store/store.ts';
import { type Desk, viewOf, withTask } from './desk.ts';
import { checkId } from './send-request.ts';
import { visibleTasks } from './task-access.ts';

export interface ListRequest {
  agentId?: string;
  contextId?: string;
  status?: TaskStatus;
  awaitingApproval?: true;
  /** Inclusive. */
  updatedSince?: Date;
  /** An earlier page's `next`. */
  after?: TaskPosition;
  /** From 1 to 100. Default: 50. */
  limit?: number;
}

export interface TaskPage {
  tasks: TaskView[];
  next?: TaskPosition;
  /** Counts up to 10,000, so that a listing costs the same however many tasks are stored. */
  total: number;
}

const maxPageSize = 100;

export async function listTasks(desk: Desk, access: Access, request: ListRequest): Promise<TaskPage> {
  const { store, limits, logger } = desk;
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
  if (agentId !== (access.agentId ?? agentId)) return { tasks: [], total: 0 };
  const filters = { contextId, awaitingApproval, updatedSince, status: status && storedStatus[status] };
  const query = { ...filters, ...visibleTasks({ ...access, agentId }) };
  const [found, total] = await Promise.all([
    store.log.list(partition, query, { after, limit: limit + 1 }),
    store.log.count(partition, query, maxCounted),
  ]);
  const page = found.slice(0, limit);
  const load = ({ id }: TaskPosition): Promise<TaskView | undefined> =>
    withTask(desk, access, id, (task) => viewOf(access, task)).catch((error: unknown) => {
      if (DaemonError.is(error, 'unavailable')) throw error;
      if (!DaemonError.is(error))
        logger.error({ partition, taskId: id, err: error }, 'Left an unreadable task out of a list');
      return undefined;
    });
  const tasks = (await Promise.all(page.map(load))).filter((task) => task !== undefined);
  return { tasks, total, next: found.length > limit ? page.at(-1) : undefined };
}
