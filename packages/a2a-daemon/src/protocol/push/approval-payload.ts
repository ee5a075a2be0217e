import type { Decision, TaskView } from '@a2a-gateway/engine';

const maxFieldLength = 2_000;
const fullWidthOffset = 0xfee0;

function shorten(text: string, length: number): string {
  return (text.length > length ? `${text.slice(0, length)}…` : text).toWellFormed();
}

/**
 * One line of inline code. Chat services differ in what they honour inside it, so the characters that make
 * mentions, links and markup become their full-width look-alikes.
 */
function inert(text: string, length: number): string {
  const line = shorten(text, length)
    .replace(/[\s\p{C}]+/gu, ' ')
    .replace(/[<>&@`[\]\\]|:(?=\/\/)/g, (character) => String.fromCharCode(character.charCodeAt(0) + fullWidthOffset));
  return `\`${line.trim() || ' '}\``;
}

/** What a partition's `approval_webhook_url` is sent. */
export function approvalPayload(task: TaskView, publicUrl: string | undefined): object {
  const { partition, agentId, caller, pause } = task;
  if (pause?.kind !== 'approval') throw new Error('The task is not waiting for an approval.');
  const link = publicUrl && `${publicUrl}/console/#/approvals?${new URLSearchParams({ partition, task: task.id })}`;
  const where = `${inert(agentId, 80)} in ${inert(partition, 130)}`;
  const text = `Approval needed for ${where}, asked by ${inert(caller, 80)}: ${inert(pause.action, 200)}`;
  return {
    type: 'approval',
    ...{ partition, taskId: task.id, agentId, caller },
    approval: {
      id: pause.id,
      description: shorten(pause.description, maxFieldLength),
      action: shorten(pause.action, maxFieldLength),
      truncated: Math.max(pause.description.length, pause.action.length) > maxFieldLength,
      expiresAt: new Date(pause.expiresAt).toISOString(),
      approvers: pause.approvers,
      approvedBy: pause.approvedBy,
    },
    text: link ? `${text} ${link}` : text,
    link,
  };
}

/** What it is sent with `approval_webhook_decisions`, once an approval has closed. */
export function decisionPayload({ partition, id: taskId, agentId, caller }: TaskView, decision: Decision): object {
  const { approvalId, outcome, withdrawn, by, approvedBy, reason, at } = decision;
  const verb = withdrawn ? 'withdrawn' : outcome;
  return {
    type: 'decision',
    ...{ partition, taskId, agentId, caller },
    decision: {
      approvalId,
      outcome,
      withdrawn,
      by,
      approvedBy,
      reason: reason && shorten(reason, maxFieldLength),
      at: new Date(at).toISOString(),
    },
    text: `Approval ${verb}${by === undefined ? '' : ` by ${inert(by, 80)}`} for ${inert(agentId, 80)} in ${inert(partition, 130)}: ${inert(decision.action, 200)}`,
  };
}
