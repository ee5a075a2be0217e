import type { Access } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import type { TaskState } from '../log/task-state.ts';
import { howToAnswer, ownParts, parseApprovalAnswer } from './approval-answer.ts';
import { continueTask } from './continue-task.ts';
import { type Desk, withTask } from './desk.ts';
import { isRetry } from './follow-up.ts';
import type { CheckedRequest } from './send-request.ts';
import type { Subscription } from './subscription.ts';
import { visibleTasks } from './task-access.ts';

/** How many of a context's tasks are read to place an answer. A longer context counts as having had other approvals. */
const maxTasksRead = 100;

interface ContextTask {
  taskId: string;
  approvalIds: string[];
  waitingId: string | undefined;
  hasMessage: boolean;
  length: number;
}

function summarize(
  state: TaskState,
  { message }: CheckedRequest,
  sender: string,
): Omit<ContextTask, 'taskId' | 'length'> {
  const { pause } = state.current;
  return {
    approvalIds: [
      ...new Set(state.changes.flatMap((change) => (change.pause?.kind === 'approval' ? [change.pause.id] : []))),
    ],
    waitingId: pause?.kind === 'approval' ? pause.id : undefined,
    hasMessage: message.id !== undefined && isRetry(state, { ...message, id: message.id, sender }),
  };
}

/** The caller's tasks, in the context if one is named: those that wait first, up to one that `isEnough` takes. */
async function readContext(
  desk: Desk,
  access: Access,
  request: CheckedRequest,
  isEnough: (task: ContextTask) => boolean,
): Promise<{ tasks: ContextTask[]; isWhole: boolean }> {
  const { partition, principal } = access;
  const agentId = access.agentId ?? request.agentId ?? desk.agents.defaultAgentId;
  const query = { ...visibleTasks({ ...access, agentId }), caller: principal.subject, contextId: request.contextId };
  const page = { limit: maxTasksRead + 1 };
  const listed = await Promise.all([
    desk.store.log.list(partition, { ...query, awaitingApproval: true }, page),
    desk.store.log.list(partition, query, page),
  ]);
  const tasks: ContextTask[] = [];
  let length = 0;
  // One at a time, and no more in all than one task may hold.
  for (const taskId of new Set(listed.flat().map(({ id }) => id))) {
    if (tasks.length === maxTasksRead || length > desk.limits.taskLength) return { tasks, isWhole: false };
    const task = await withTask(desk, access, taskId, (live) => ({
      ...summarize(live.state, request, principal.subject),
      ...{ taskId, length: live.length },
    })).catch((error: unknown) => {
      if (!DaemonError.is(error, 'task-not-found')) throw error;
    });
    if (!task) continue;
    tasks.push(task);
    length += task.length;
    if (isEnough(task)) return { tasks, isWhole: false };
  }
  return { tasks, isWhole: true };
}

/**
 * Many clients keep a conversation's id but not a task's. So "approve" or "deny" with only a `contextId` goes to the
 * caller's approval that waits there. A framework's tool call keeps neither, so an approval's own id is enough too.
 * It gives nothing for a message that should start a task.
 */
export async function answerInContext(
  desk: Desk,
  access: Access,
  request: CheckedRequest,
): Promise<Subscription | undefined> {
  const answer = parseApprovalAnswer(ownParts(request.message));
  if (!answer || answer.isCasual || request.newTaskId !== undefined) return undefined;
  if (request.contextId === undefined && answer.id === undefined) return undefined;

  // A retry goes where its first attempt went, so it cannot decide a later approval.
  const isNamed = (task: ContextTask): boolean =>
    task.hasMessage || (answer.id !== undefined && task.approvalIds.includes(answer.id));
  const { tasks, isWhole } = await readContext(desk, access, request, isNamed);
  const named = tasks.find(isNamed);
  if (named) return continueTask(desk, access, named.taskId, request);

  const waiting = tasks.find(({ waitingId }) => waitingId !== undefined);
  if (waiting?.waitingId === undefined || request.contextId === undefined) return undefined;
  const isOnlyApproval = isWhole && tasks.flatMap(({ approvalIds }) => approvalIds).length === 1;
  if (isOnlyApproval || answer.id !== undefined) return continueTask(desk, access, waiting.taskId, request);
  const notice = `This conversation may have had another approval, so answering needs the id. ${howToAnswer(waiting.waitingId)}`;
  return withTask(desk, access, waiting.taskId, (task) => desk.readers.subscribe(access, task, notice));
}
