import { type Access, isManager, mayUseAgent } from '../access.ts';
import type { StatusChange, TaskState } from '../log/task-state.ts';
import type { TaskUpdate, TaskView } from '../log/task-view.ts';
import { isStorableName } from '../storable.ts';
import type { TaskQuery } from '../store/store.ts';

export function isInScope({ principal, agentId }: Access, { request }: TaskState): boolean {
  return mayUseAgent(principal, request.agentId) && (agentId === undefined || agentId === request.agentId);
}

export function maySee(access: Access, state: TaskState): boolean {
  const { principal } = access;
  if (!isInScope(access, state)) return false;
  if (principal.role !== 'approver') return isManager(principal) || principal.subject === state.request.caller;
  return state.changes.some(({ pause }) => pause?.kind === 'approval');
}

/** Narrows a listing to what `maySee` allows. An approver's is the approvals that wait. */
export function visibleTasks({ principal, agentId }: Access): TaskQuery {
  const agentIds =
    agentId === undefined
      ? principal.agents
      : [agentId].filter((id) => isStorableName(id) && mayUseAgent(principal, id));
  if (principal.role === 'approver') return { agentIds, awaitingApproval: true };
  return isManager(principal) ? { agentIds } : { agentIds, caller: principal.subject };
}

function approvalOnly({ status, at, pause }: StatusChange): StatusChange {
  return { status, at, pause: pause?.kind === 'approval' ? pause : undefined };
}

/** An approver sees the approvals and the task's state, and none of the conversation. */
export function redact({ principal }: Access, task: TaskView): TaskView {
  if (principal.role !== 'approver') return task;
  const { id, partition, agentId, contextId, caller, decisions } = task;
  return {
    ...approvalOnly(task),
    ...{ id, partition, agentId, contextId, caller, decisions },
    changes: task.changes.map(approvalOnly),
    answer: '',
    artifacts: [],
    messages: [],
    progress: [],
    usage: { inputTokens: 0, outputTokens: 0 },
  };
}

export function redactUpdate(access: Access, update: TaskUpdate): TaskUpdate | undefined {
  if (access.principal.role !== 'approver') return update;
  return update.type === 'status' ? { type: 'status', task: redact(access, update.task) } : undefined;
}
