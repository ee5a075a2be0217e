import { randomUUID } from 'node:crypto';
import { DaemonError, derivedId, isFinal, type Subscription, type TaskView } from '@a2a-gateway/engine';
import type { Chat } from './chat.ts';
import { ChatError } from './errors.ts';

// OpenAI's SDKs resend a request with no key, and "regenerate" repeats one on purpose. So the tasks of one request in
// one hour have numbered ids: any replica can find the latest for a retry, or take the next for a repeat.

const hourMs = 3_600_000;
/** The SDKs give up on a reply that was lost without a sign after 10 minutes. */
const retryWindowMs = 15 * 60_000;
const retryMark = 'retry-';

function idOf({ digest }: Chat, hour: number, index: number): string {
  return derivedId([digest, hour, index]);
}

/** Doubles, then halves, so that the thousandth repeat costs twenty reads. */
async function findLatest(chat: Chat, hour: number): Promise<{ count: number; latest?: TaskView }> {
  let latest: TaskView | undefined;
  let [count, free] = [0, Number.POSITIVE_INFINITY];
  while (count < free) {
    const index = Number.isFinite(free) ? Math.floor((count + free) / 2) : 2 * count;
    try {
      latest = await chat.tasks.get(idOf(chat, hour, index));
      count = index + 1;
    } catch (error) {
      if (!DaemonError.is(error, 'task-not-found')) throw error;
      free = index;
    }
  }
  return { count, latest };
}

function send(chat: Chat, newTaskId: string | undefined, messageId?: string): Promise<Subscription> {
  const { tasks, parts, instructions, contextId, traceparent, delegation } = chat;
  const history = chat.history.slice(Math.max(0, chat.history.length - chat.maxHistory));
  const conversation = { parts, history, systemPrompt: instructions, addsToPrompt: true, contextId };
  return tasks.stream({ ...conversation, newTaskId, messageId, traceparent, delegation, neverDecides: true });
}

function isTaken(error: unknown): undefined {
  if (!DaemonError.is(error, 'task-id-taken')) throw error;
}

async function startOnce(chat: Chat, key: string): Promise<Subscription> {
  const subscription = await send(chat, derivedId(['idempotency-key', chat.subject, key])).catch(isTaken);
  if (subscription) return subscription;
  throw new ChatError(
    409,
    'idempotency_key_reused',
    'This Idempotency-Key was used for another request. Make a new one.',
  );
}

/** Starts the request's task or, for a retry, joins the one that its first attempt started. */
export async function startTask(chat: Chat): Promise<Subscription> {
  if (chat.idempotencyKey !== undefined) return startOnce(chat, chat.idempotencyKey);
  const hour = Math.floor(Date.now() / hourMs);
  const { count, latest } = await findLatest(chat, hour);
  if (chat.isRetry) {
    const first = latest ?? (await findLatest(chat, hour - 1)).latest;
    if (first?.caller === chat.subject && (!isFinal(first.status) || first.at > Date.now() - retryWindowMs))
      return chat.tasks.subscribe(first.id);
  }
  const messageId = (chat.isRetry ? retryMark : '') + randomUUID();
  const subscription = await send(chat, idOf(chat, hour, count), messageId).catch(isTaken);
  const winner = subscription?.snapshot.messages[0]?.id;
  if (subscription && (chat.isRetry || winner === messageId || winner?.startsWith(retryMark))) return subscription;
  // An equal request took the number at the same moment. This one is no retry, so it gets a run of its own.
  subscription?.close();
  return send(chat, undefined);
}
