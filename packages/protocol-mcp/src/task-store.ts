import { DaemonError, isFinal, type SendRequest, type TaskView } from '@a2a-gateway/engine';
import { textOf } from '@a2a-gateway/handler';
import { type ClientCapabilities, inputRequired, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { DetailedTask, InputRequest, Task, TaskStore } from '@modelcontextprotocol/server/ext/tasks';
import { z } from 'zod';
import { type Caller, explain } from './caller.ts';
import { shorten } from './shorten.ts';
import { describePause, nextStep, showTask } from './show-task.ts';

const maxMessage = 4_000;
const answerForm = z.object({ answer: z.string().describe('Your answer') });
const formResponse = z.discriminatedUnion('action', [
  z.object({ action: z.literal('accept'), content: answerForm }),
  z.object({ action: z.enum(['decline', 'cancel']) }),
]);

/** Its id follows from the question's, so that a repeat is taken for the same answer. */
export function answerRequest(taskId: string, questionId: string, text: string): SendRequest {
  return { taskId, questionId, text, messageId: `answer-${questionId}`, neverDecides: true };
}

/** For a method that is not a tool call, and so refuses with a JSON-RPC error. */
export async function guarded<T>(caller: Caller, act: () => Promise<T>): Promise<T> {
  return act().catch((error) => {
    if (error instanceof ProtocolError) throw error;
    const isOurs = !DaemonError.is(error) || error.code === 'unavailable' || error.code === 'overloaded';
    throw new ProtocolError(ProtocolErrorCode[isOurs ? 'InternalError' : 'InvalidParams'], explain(caller, error));
  });
}

/** MCP's `failed` is for protocol errors alone, so a task that failed is `completed`, with a result that says so. */
export function toMcpTask({ id: taskId, status, changes, at }: TaskView): Task {
  return {
    taskId,
    status: status === 'canceled' ? 'cancelled' : isFinal(status) ? 'completed' : 'working',
    createdAt: new Date(changes[0]?.at ?? at).toISOString(),
    lastUpdatedAt: new Date(at).toISOString(),
    // An open task is never deleted.
    ttlMs: null,
    pollIntervalMs: status === 'input-required' ? 3_000 : 1_000,
  };
}

/** A link for an approval and a form for a question, if the client can show it. A form proves no person. */
function inputRequest({ pause }: TaskView, url: string | undefined, can: ClientCapabilities): InputRequest | undefined {
  const { elicitation } = can;
  if (!pause || !elicitation) return undefined;
  if (pause.kind === 'approval') {
    if (!url || !elicitation.url) return undefined;
    const message = `${shorten(describePause(pause), maxMessage)}\nApprove or deny it on this page. Nothing else decides.`;
    return inputRequired.elicitUrl({ url, message });
  }
  // A client that names no mode means forms.
  if (!elicitation.form && elicitation.url) return undefined;
  return inputRequired.elicit({ message: shorten(textOf(pause.parts), maxMessage), requestedSchema: answerForm });
}

async function detail(caller: Caller, task: TaskView): Promise<DetailedTask> {
  const shown = toMcpTask(task);
  if (shown.status === 'cancelled') return { ...shown, status: 'cancelled', statusMessage: task.reason };
  if (shown.status === 'completed') {
    const result = showTask(task);
    await caller.reserve(result);
    return { ...shown, status: 'completed', result };
  }
  const { pause } = task;
  if (!pause) return { ...shown, status: 'working' };
  const url = caller.approvalUrl(task.id);
  const statusMessage = shorten(describePause(pause, url), maxMessage);
  const request = inputRequest(task, url, caller.capabilities);
  if (request) return { ...shown, status: 'input_required', statusMessage, inputRequests: { [pause.id]: request } };
  const advice = pause.kind === 'question' ? `\n${nextStep(task)}` : '';
  return { ...shown, status: 'working', statusMessage: statusMessage + advice };
}

/** The engine's tasks as MCP's. The engine decides who may see each, so the SDK's principal is not used. */
export function createTaskStore(caller: Caller): TaskStore {
  const { tasks } = caller;
  const cancel = (taskId: string): Promise<unknown> =>
    tasks.cancel(taskId).catch((error) => {
      if (!DaemonError.is(error, 'not-cancelable')) throw error;
    });

  async function respond(taskId: string, responses: Readonly<Record<string, unknown>>): Promise<void> {
    const { pause } = await tasks.get(taskId);
    // Whatever comes back for an approval's link says only whether the link was opened.
    if (pause?.kind !== 'question' || !Object.hasOwn(responses, pause.id)) return;
    const { data: response } = formResponse.safeParse(responses[pause.id]);
    if (!response) throw new DaemonError('invalid-request', `The response to ${pause.id} needs an "answer" as text.`);
    if (response.action === 'accept') await tasks.send(answerRequest(taskId, pause.id, response.content.answer));
    else if (response.action === 'decline') await cancel(taskId);
  }

  return {
    create: () => Promise.reject(new Error('A tool starts a task through the engine, which chooses its id.')),
    get: (taskId) => guarded(caller, async () => detail(caller, await tasks.get(taskId))),
    update: (taskId, responses) => guarded(caller, () => respond(taskId, responses).then(() => true)),
    cancel: (taskId) => guarded(caller, () => cancel(taskId).then(() => true)),
  };
}
