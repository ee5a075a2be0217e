import type { TaskPause, TaskView } from '@a2a-gateway/engine';
import { DaemonError } from '@a2a-gateway/engine';
import type { Part } from '@a2a-gateway/handler';
import { v1Part } from '../../protocol/wire/v1.ts';
import { describeApproval, stateName } from './frames.ts';

/** The result of a send in this dialect: one message, never a Task. */
export interface ReplyMessage {
  role: 'ROLE_AGENT';
  parts: object[];
  taskId?: string;
  contextId?: string;
  metadata?: { state: string; approval_id?: string };
}

function toReply(parts: Part[], task?: TaskView): ReplyMessage {
  const reply: ReplyMessage = { role: 'ROLE_AGENT', parts: parts.map(v1Part) };
  if (!task) return reply;
  const { id: taskId, contextId, status, pause } = task;
  const approval = pause?.kind === 'approval' && { approval_id: pause.id };
  return { ...reply, taskId, contextId, metadata: { state: stateName(status), ...approval } };
}

export function textReply(text: string, task?: TaskView): ReplyMessage {
  return toReply([{ type: 'text', text }], task);
}

function promptOf(taskId: string, pause: TaskPause): Part[] {
  if (pause.kind === 'question') return pause.parts;
  const howToAnswer =
    `To answer, send the operation approval_response with task_id ${JSON.stringify(taskId)}, ` +
    `approval_id "${pause.id}" and approved true or false.`;
  return [
    { type: 'text', text: `${pause.description}\n\n${pause.action}\n\n${howToAnswer}` },
    { type: 'data', data: { approval: describeApproval(pause) } },
  ];
}

/** The whole answer, what the task waits for, or why it ended. `notice` says why a message changed nothing. */
export function replyTo(task: TaskView, notice?: string): ReplyMessage {
  const { id, status, pause, reason, answer, artifacts } = task;
  if (pause) {
    const preface: Part[] = notice === undefined ? [] : [{ type: 'text', text: `${notice}\n\n` }];
    return toReply([...preface, ...promptOf(id, pause)], task);
  }
  switch (status) {
    case 'completed':
      return toReply([{ type: 'text', text: answer }, ...artifacts.flatMap(({ parts }) => parts)], task);
    case 'failed':
      return textReply(`AI agent error: ${reason}`, task);
    case 'canceled':
    case 'rejected':
      return textReply(`Task ${id} was ${status}.${reason ? ` ${reason}` : ''}`, task);
    default:
      // Half an answer must not pass for the whole.
      throw new DaemonError(
        'unavailable',
        `This gateway has stopped waiting for task ${id}, which goes on. Read it with tasks/get.`,
      );
  }
}
