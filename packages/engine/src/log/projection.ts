import { type HistoryMessage, type Part, textOf } from '@a2a-gateway/handler';
import { defaultLimits, type TaskLimits } from '../limits.ts';
import { exchangeId, type MessageRecord, type TaskRecord } from '../store/records.ts';
import type { TaskRef } from '../store/store.ts';
import { conversationKey } from './ids.ts';
import { startOfText } from './start-of-text.ts';
import type { TaskStatus } from './task-event.ts';
import { answerOf, exchangeOf, isFinished, type TaskState } from './task-state.ts';

/** The `status` column keeps SilvaEngine's spelling. */
export const storedStatus: Record<TaskStatus, string> = {
  submitted: 'SUBMITTED',
  working: 'IN_PROGRESS',
  'input-required': 'INPUT_REQUIRED',
  completed: 'COMPLETED',
  failed: 'FAILED',
  canceled: 'CANCELED',
  rejected: 'REJECTED',
};

export const previewLength = 500;

/** jsonb takes neither NUL nor a lone surrogate. The log has the exact text. */
export function preview(text: string): string {
  return text.slice(0, previewLength).toWellFormed().replaceAll('\0', '\uFFFD');
}

export function toTaskRecord({ taskId }: TaskRef, state: TaskState): TaskRecord {
  const { request, current, messages, changes } = state;
  const finished = isFinished(state);
  const updatedAt = new Date(current.at);
  return {
    id: taskId,
    caller: request.caller,
    taskType: request.taskType ?? request.mode,
    agentId: request.agentId,
    contextId: request.contextId,
    status: storedStatus[current.status],
    awaitingApproval: current.pause?.kind === 'approval',
    priority: 'medium',
    inputData: { user_query: preview(startOfText(messages[0]?.parts ?? [], previewLength)) },
    outputData: finished
      ? { content: preview(answerOf(state)), ...(current.reason && { error: preview(current.reason) }) }
      : {},
    updatedBy: request.caller,
    createdAt: new Date((changes[0] ?? current).at),
    updatedAt,
    completedAt: finished ? updatedAt : null,
  };
}

/** Files stay in the task's log: sending them with every later turn would soon pass any backend's limit. */
function withoutFile(part: Part): Part {
  return part.type === 'file' ? { type: 'text', text: `[file: ${part.filename ?? part.mediaType}]` } : part;
}

/** A message of a stored exchange. History ends at one that `isTooLong`; the first release sends its stand-in. */
export type ExchangeMessage = HistoryMessage & { isTooLong?: true };

/** The longest message of a caller's that an exchange keeps. */
export function exchangeLength({ historyLength }: TaskLimits): number {
  return Math.max(historyLength, defaultLimits.historyLength);
}

/** A caller's message that could never fit in history is not stored a second time. Answers are, as GraphQL shows them. */
function toExchangeMessage({ role, parts }: HistoryMessage, limits: TaskLimits): ExchangeMessage {
  const kept = parts.map(withoutFile);
  if (role === 'agent' || textOf(kept).length <= exchangeLength(limits)) return { role, parts: kept };
  return { role, parts: [{ type: 'text', text: '[a long message]' }], isTooLong: true };
}

export function toMessageRecord({ partition, taskId }: TaskRef, state: TaskState, limits: TaskLimits): MessageRecord {
  const exchange = exchangeOf(state).map((message) => toExchangeMessage(message, limits));
  const at = new Date(state.current.at);
  return {
    id: exchangeId(taskId),
    fromAgentId: state.request.agentId,
    toAgentId: 'user',
    messageType: 'agent',
    taskId,
    payload: null,
    status: 'delivered',
    conversationKey: conversationKey(partition, state.request),
    exchange: JSON.stringify(exchange),
    createdAt: at,
    deliveredAt: at,
  };
}
