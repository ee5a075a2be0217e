import type { TaskPause, TaskStanding, TaskView } from '@a2a-gateway/engine';
import { howToAnswer } from '@a2a-gateway/engine';
import type { Part } from '@a2a-gateway/handler';
import type { MessageExtras } from './extras.ts';

/** A message of a task, in no version's spelling yet. */
export interface ShownMessage {
  id: string;
  role: 'user' | 'agent';
  parts: Part[];
  extras?: MessageExtras;
  at: number;
}

function promptOf(pause: TaskPause): Part[] {
  if (pause.kind === 'question') return pause.parts;
  const { id, description, action, approvers = 1, approvedBy = [] } = pause;
  const count = approvers > 1 ? { approvers, approvals: approvedBy.length } : undefined;
  const tally = count ? `It needs ${approvers} approvers, and has ${count.approvals}. ` : '';
  return [
    { type: 'text', text: `${description}\n\n${action}\n\n${tally}${howToAnswer(id)}` },
    {
      type: 'data',
      data: { approval: { id, description, action, expiresAt: new Date(pause.expiresAt).toISOString(), ...count } },
    },
  ];
}

function pauseMessage(task: TaskStanding, pause: TaskPause, at: number): ShownMessage {
  const votes = pause.kind === 'approval' && pause.approvedBy ? [pause.approvedBy.length] : [];
  return { id: [task.id, pause.id, ...votes].join(':'), role: 'agent', parts: promptOf(pause), at };
}

export interface StatusOptions {
  /** Goes first in the input-required message. */
  notice?: string;
  /** The reader is Google's ADK. */
  isAdk?: boolean;
}

/** ADK turns a prompt's last text into a function call, which neither a tool's result nor a plain chat shows. */
function withTextForAdk(message: ShownMessage): ShownMessage {
  const text = message.parts.findLast(({ type }) => type === 'text');
  return text ? { ...message, parts: [...message.parts, text] } : message;
}

/** What the task waits for, or why it ended. It never holds the answer. */
export function statusMessageOf(task: TaskStanding, { notice, isAdk }: StatusOptions): ShownMessage | undefined {
  const { pause, reason, at } = task;
  if (pause) {
    const prompt = pauseMessage(task, pause, at);
    const message = isAdk ? withTextForAdk(prompt) : prompt;
    if (notice === undefined) return message;
    return { ...message, id: `${message.id}:notice`, parts: [{ type: 'text', text: notice }, ...message.parts] };
  }
  return reason
    ? { id: `${task.id}:${task.status}`, role: 'agent', parts: [{ type: 'text', text: reason }], at }
    : undefined;
}

/** The messages sent to the task and the prompts of its pauses, oldest first. */
export function historyOf(task: TaskView): ShownMessage[] {
  const sent = task.messages.map(
    ({ id, parts, extras, at }): ShownMessage => ({ id, role: 'user', parts, extras: extras as MessageExtras, at }),
  );
  const prompts = task.changes.flatMap(({ pause, at }) => (pause ? [pauseMessage(task, pause, at)] : []));
  // The sort is stable, so within one millisecond a prompt comes before its answer.
  return [...sent.slice(0, 1), ...[...prompts, ...sent.slice(1)].sort((a, b) => a.at - b.at)];
}
