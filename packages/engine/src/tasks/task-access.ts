import { type Access, isManager, mayUseAgent } from '../access.ts';
import type { StatusChange, TaskState } from '../log/task-state.ts';
import type { TaskUpdate, TaskView } from '../log/task-view.ts';
import { isStorableName } from '../storable.ts';
import type { TaskQuery } from '../store/store.ts';

/** An approver may come to see any task of its agents, but does only once the task has asked for approval. */
export function mayEverSee({ principal, agentId }: Access, task: { agentId: string; caller: string }): boolean {
  if (!mayUseAgent(principal, task.agentId) || (agentId ?? task.agentId) !== task.agentId) return false;
  return principal.role === 'approver' || isManager(principal) || principal.subject === task.caller;
}

export function maySee(access: Access, { request, changes }: TaskState): boolean {
  if (!mayEverSee(access, request)) return false;
  return access.principal.role !== 'approver' || changes.some(({ pause }) => pause?.kind === 'approval');
}

/** `maySee` for a task without its timeline. Every approval that is no longer open has a decision. */
export function maySeeView(access: Access, task: TaskView): boolean {
  if (!mayEverSee(access, task)) return false;
  return access.principal.role !== 'approver' || task.pause?.kind === 'approval' || task.decisions.length > 0;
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
