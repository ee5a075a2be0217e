import type { Approval, Message, Task, TaskSummary } from '@a2a-gateway/cli/api';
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

function showMessages({ messages, places }: TaskView): Message[] {
  return messages.map(({ id, sender, parts, at }, index) => {
    const { answerOffset, answers } = places?.[index] ?? {};
    const answered = answers?.kind === 'question' ? { question: answers.parts } : { approvalId: answers?.id };
    return { id, sender, parts, at: time(at), answerOffset, ...answered };
  });
}

/** The question at which a task stopped waiting, by a cancel or a timeout. */
function unansweredOf({ changes, places, pause }: TaskView): Task['unanswered'] {
  const last = changes.findLast((change) => change.pause?.kind === 'question')?.pause;
  const isSettled = last?.id === pause?.id || places?.some(({ answers }) => answers?.id === last?.id);
  return last?.kind === 'question' && !isSettled ? last.parts : undefined;
}

/** @internal */
export function showTask(task: TaskView): Task {
  return {
    ...showSummary(briefOf(task)),
    parent: task.parent,
    children: task.children,
    answer: task.answer,
    artifacts: task.artifacts,
    approval: showApproval(task),
    question: task.pause?.kind === 'question' ? task.pause.parts : null,
    unanswered: unansweredOf(task),
    messages: showMessages(task),
    progress: task.progress.map((report) => ({ ...report, at: time(report.at) })),
    progressOmitted: task.progressOmitted,
    member: task.member,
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
