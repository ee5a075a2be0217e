import { DaemonError, type ListRequest, type Subscription, type TaskSummary } from '@a2a-gateway/engine';
import { type Part, textOf } from '@a2a-gateway/handler';
import type { Chat, Followed } from './chat.ts';
import { ChatError, invalid } from './errors.ts';
import { questionAskedIn, shownIn } from './notices.ts';

interface Verdict {
  id: string;
  approved: boolean;
}

const maxWaitingRead = 1_000;
const verdictPattern = /^(approve|deny) ((?:[a-z]\d){3})$/;

/** The message, if it is one short text. Phones add capitals and spaces. */
function wordsOf([only, ...others]: readonly Part[]): string {
  return others.length === 0 && only?.type === 'text' && only.text.length < 300 ? only.text.trim().toLowerCase() : '';
}

/**
 * Once a chat has a document, Open WebUI puts its text before every message. The verdict could then be the document's,
 * so it decides nothing, and as a prompt it would start a run that nobody meant.
 */
function refuseWrappedVerdict(parts: readonly Part[]): void {
  const lastLine = textOf(parts).trimEnd().slice(-300).split('\n').at(-1) ?? '';
  if (!verdictPattern.test(lastLine.trim().toLowerCase())) return;
  const cause = 'An answer to an approval must be the whole message, and this one came with other text or a file.';
  const fix = "Decide in the console. If Open WebUI added a document's text, start it with RAG_SYSTEM_CONTEXT=true.";
  throw invalid('messages', `The message was not sent. ${cause} ${fix}`);
}

/** Looks among the tasks that wait, then among the latest, where one that was just answered is. */
async function findTask(chat: Chat, id: string): Promise<TaskSummary | undefined> {
  const isIt = ({ pause, decisions }: TaskSummary): boolean =>
    (pause?.kind === 'approval' && pause.id === id) || decisions.some(({ approvalId }) => approvalId === id);
  const query = { contextId: chat.contextId, limit: 100 };
  let after: ListRequest['after'];
  for (let read = 0; read < maxWaitingRead; read += query.limit) {
    const { tasks, next } = await chat.tasks.list({ ...query, awaitingApproval: true, after });
    const found = tasks.find(isIt);
    if (found) return found;
    after = next;
    if (!after) break;
  }
  return (await chat.tasks.list(query)).tasks.find(isIt);
}

function hasMovedOn(error: unknown): boolean {
  return DaemonError.is(error, 'message-refused') || DaemonError.is(error, 'task-finished');
}

function carryOn(chat: Chat, subscription: Subscription): Followed {
  return { subscription, shown: shownIn(chat.history, subscription.snapshot) };
}

/** Repeating a decision, or confirming one that was made in the console, changes nothing and gives the rest of the reply. */
async function decide(chat: Chat, { id, approved }: Verdict): Promise<Followed> {
  const { tasks } = chat;
  const found = await findTask(chat, id);
  if (!found) throw new ChatError(404, 'approval_not_found', `This chat has no approval ${id}.`, 'messages');
  let refusal: unknown;
  if (found.pause?.id === id) {
    try {
      const { answer } = await tasks.get(found.id);
      const parts: Part[] = [{ type: 'data', data: { approval: { id, approved } } }];
      return { subscription: await tasks.stream({ taskId: found.id, parts }), shown: answer };
    } catch (error) {
      if (DaemonError.is(error, 'forbidden')) {
        const next = `Once it is approved, send "approve ${id}" again to read what followed.`;
        throw new ChatError(403, 'forbidden', `${error.message} ${next}`);
      }
      if (!hasMovedOn(error)) throw error;
      refusal = error;
    }
  }
  const subscription = await tasks.subscribe(found.id);
  const outcome = subscription.snapshot.decisions.find(({ approvalId }) => approvalId === id)?.outcome;
  if (outcome !== undefined && approved === (outcome === 'approved')) return carryOn(chat, subscription);
  subscription.close();
  if (outcome === undefined) throw refusal;
  const fate = outcome === 'lapsed' ? 'has lapsed' : `was already ${outcome}`;
  const next = `Send "${approved ? 'deny' : 'approve'} ${id}" to read what followed.`;
  throw new ChatError(409, 'approval_decided', `Approval ${id} ${fate}. ${next}`, 'messages');
}

/** A repeat has the same message id, so the engine lets it follow the task again. */
async function answerQuestion(
  chat: Chat,
  asked: { taskId: string; questionId: string },
): Promise<Followed | undefined> {
  try {
    return carryOn(chat, await chat.tasks.stream({ ...asked, parts: chat.parts, messageId: chat.digest }));
  } catch (error) {
    if (hasMovedOn(error) || DaemonError.is(error, 'task-not-found')) return undefined;
    throw error;
  }
}

/** Gives the last message to the approval that it names, or the question before it. Gives nothing for any other. */
export async function answerPause(chat: Chat): Promise<Followed | undefined> {
  const words = wordsOf(chat.parts);
  const [, verb, id] = verdictPattern.exec(words) ?? [];
  if (id !== undefined) return decide(chat, { id, approved: verb === 'approve' });
  refuseWrappedVerdict(chat.parts);
  const asked = questionAskedIn(chat.history);
  const answered = asked && (await answerQuestion(chat, asked));
  // As a prompt, a remote agent would take these for a decision, made with the gateway's credentials.
  if (answered || !/^(approve|deny)(\s+[a-z]*\d[a-z\d-]*)?[.!]?$/.test(words)) return answered;
  const how = 'To answer an approval, send exactly "approve <id>" or "deny <id>". Anything else needs other words.';
  throw invalid('messages', `The message was not sent. ${how}`);
}
