import { type HistoryMessage, type Part, textOf } from '@a2a-gateway/handler';
import type { Agent } from '../agents/agent.ts';
import type { ExchangeMessage } from '../log/projection.ts';
import type { TaskState } from '../log/task-state.ts';
import type { Assignment } from './assignment.ts';

interface Bounds {
  messages: number;
  length: number;
}

/** The most that history within the bounds can take as JSON, in which a character has up to six bytes. */
function maxBytesOf({ messages, length }: Bounds): number {
  const framingOfOneMessage = 4_000;
  return 6 * length + messages * framingOfOneMessage;
}

/** The latest messages that fit both bounds, starting with one from the user. */
function trimHistory(history: readonly ExchangeMessage[], bounds: Bounds): HistoryMessage[] {
  let start = history.length;
  let length = 0;
  for (const message of history.toReversed()) {
    length += textOf(message.parts).length;
    if (message.isTooLong || history.length - start >= bounds.messages || length > bounds.length) break;
    start--;
  }
  while (start > 0 && history[start]?.role === 'agent') start++;
  return history.slice(start);
}

/** The conversation before the running turn. The store is asked for no more of it than could fit. */
export async function loadHistory(
  assignment: Assignment,
  { request, earlierTurns }: TaskState,
  agent: Agent,
  key: string,
): Promise<HistoryMessage[]> {
  const { task, services } = assignment;
  const messages = Math.min(agent.policy.historyMessages ?? Number.POSITIVE_INFINITY, services.limits.historyMessages);
  const bounds = { messages, length: services.limits.historyLength };
  let earlierTasks = request.history ?? [];
  if (!request.history && request.continues && messages > 0) {
    const maxBytes = Math.min(maxBytesOf(bounds), Number.MAX_SAFE_INTEGER);
    const exchanges = await assignment.persist(() =>
      services.log.exchanges(task.ref.partition, key, Math.ceil(messages / 2), maxBytes),
    );
    earlierTasks = exchanges.reverse().flatMap((exchange): ExchangeMessage[] => JSON.parse(exchange));
  }
  return trimHistory([...earlierTasks, ...earlierTurns], bounds);
}

/** Whether the caller brought earlier messages that a backend with its own history has never seen. */
export async function isNewToBackend(
  assignment: Assignment,
  { request, run }: TaskState,
  { handler }: Agent,
  key: string,
): Promise<boolean> {
  if (!handler.keepsHistory || run.turn > 0 || !request.history?.length) return false;
  if (!request.continues) return true;
  const { task, services } = assignment;
  const anyExchange = () =>
    services.log.exchanges(
      task.ref.partition,
      key,
      1,
      maxBytesOf({ messages: 2, length: services.limits.historyLength }),
    );
  return (await assignment.persist(anyExchange)).length === 0;
}

export function withTranscript(history: readonly HistoryMessage[], input: readonly Part[]): readonly Part[] {
  if (history.length === 0) return input;
  const said = history.map(({ role, parts }) => `${role === 'user' ? 'User' : 'You'}: ${textOf(parts)}`);
  const text = ['[The conversation so far]', ...said, '[The new message]'].join('\n\n');
  return [{ type: 'text', text }, ...input];
}
