import type { Approval, Task, TaskSummary } from '@a2a-gateway/cli/api';
import { briefOf, type TaskBrief, type TaskView } from '@a2a-gateway/engine';

const previewLength = 200;

function time(at: number): string {
  return new Date(at).toISOString();
}

/** @internal */
export function showSummary(task: TaskBrief): TaskSummary {
  const { id, agentId, contextId, caller, status } = task;
  return {
    ...{ id, agentId, contextId, caller, status },
    waitingFor: task.waitingFor ?? null,
    preview: task.preview.slice(0, previewLength).toWellFormed(),
    reason: task.reason ?? null,
    createdAt: time(task.createdAt),
    updatedAt: time(task.at),
  };
}

/** @internal */
export function showApproval({
  id: taskId,
  agentId,
  caller,
  pause,
  at,
}: Pick<TaskView, 'id' | 'agentId' | 'caller' | 'pause' | 'at'>): Approval | null {
  if (pause?.kind !== 'approval') return null;
  const { id, description, action, tool, approvers, approvedBy } = pause;
  const times = { requestedAt: time(at), expiresAt: time(pause.expiresAt) };
  return {
    id,
    taskId,
    agentId,
    caller,
    description,
    action,
    tool,
    arguments: pause.arguments,
    approvers,
    approvedBy,
    ...times,
  };
}

/** @internal */
export function showTask(task: TaskView): Task {
  return {
    ...showSummary(briefOf(task)),
    answer: task.answer,
    artifacts: task.artifacts,
    approval: showApproval(task),
    question: task.pause?.kind === 'question' ? task.pause.parts : null,
    messages: task.messages.map(({ id, sender, parts, at }) => ({ id, sender, parts, at: time(at) })),
    progress: task.progress.map((report) => ({ ...report, at: time(report.at) })),
    timeline: task.changes.map(({ status, at, reason = null, by = null }) => ({ status, at: time(at), reason, by })),
    decisions: task.decisions.map(
      ({ approvalId, action, outcome, withdrawn, rule, approvedBy, by = null, reason = null, at }) => ({
        ...{ approvalId, action, outcome, withdrawn, rule, approvedBy, by, reason },
        at: time(at),
      }),
    ),
    usage: task.usage,
  };
}
