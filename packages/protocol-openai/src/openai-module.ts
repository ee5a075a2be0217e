import { type Access, type Agent, derivedId, type Engine, validTraceparent } from '@a2a-gateway/engine';
import type { EntryPoint, GatewayModule, RequestContext, Route } from '@a2a-gateway/gateway-core';
import { textOf } from '@a2a-gateway/handler';
import { answerPause } from './answer-pause.ts';
import type { Chat } from './chat.ts';
import { type ChatRequest, readChatRequest } from './chat-request.ts';
import { ChatError, errorBody, invalid, rethrowAsChatError } from './errors.ts';
import { completionOf, streamCompletion } from './respond.ts';
import { startTask } from './start-task.ts';

export interface OpenAiModuleOptions {
  engine: Engine;
  /** Where a person can decide on a task's approval. Without it, an approval is shown with no link. */
  approvalUrl?(task: { publicUrl: string; partition: string; taskId: string }): string;
}

type Request = Parameters<EntryPoint>[0];

const base = '/{endpoint_id}/{part_id}/v1';

function accessOf({ principal, partition }: RequestContext): Access {
  if (principal && partition !== undefined) return { principal, partition };
  throw new Error('An OpenAI route needs credentials, and {endpoint_id} in its path');
}

function toModel({ id, name, updatedAt }: Agent): object {
  const created = Math.floor((updatedAt?.getTime() ?? 0) / 1000);
  return { id, object: 'model', created, owned_by: 'a2a-gateway', name };
}

/** Open WebUI's own prompts for titles, tags and suggestions are known even without the header. */
function isSideCall(request: Request, { parts, history }: ChatRequest): boolean {
  if (request.get('x-side-call')) return true;
  const text = history.length === 0 ? textOf(parts) : '';
  return text.startsWith('### Task:') && text.includes('<chat_history>');
}

function chatIdOf(request: Request, { limits }: Engine): string | undefined {
  const id = request.get('x-chat-id') || request.get('x-openwebui-chat-id') || undefined;
  // A placeholder that the app did not fill in would make all of its chats one conversation.
  if (id === undefined || (id.length <= limits.idLength && !/\p{Cc}|\{\{/u.test(id))) return id;
  throw invalid(undefined, `X-Chat-Id must be the chat's own id, of at most ${limits.idLength} characters.`);
}

function toChat(engine: Engine, access: Access, request: Request, asked: ChatRequest): Chat {
  const { model, instructions, history, parts } = asked;
  const { subject } = access.principal;
  const contextId = chatIdOf(request, engine);
  const delegation = request.get('x-delegation') || undefined;
  return {
    ...{ ...asked, subject, contextId },
    tasks: engine.tasks({ ...access, agentId: model }),
    digest: derivedId([access.partition, subject, model, contextId, instructions, history, parts, delegation]),
    maxHistory: engine.limits.historyMessages,
    idempotencyKey: request.get('idempotency-key') || undefined,
    isRetry: Number(request.get('x-stainless-retry-count')) > 0,
    traceparent: validTraceparent(request.get('traceparent')),
    delegation,
  };
}

function route(method: string, path: string, entryPoint: string): Route {
  return { path: base + path, methods: [method], entryPoint, core: true, last: true, errorFields: errorBody };
}

/**
 * OpenAI's models and chat completions at `/{endpoint}/{part}/v1`, with one model for each agent.
 *
 * @example
 * const openai = daemon.guardStreams(createOpenAiModule({ engine: daemon.engine }));
 * createGateway({ modules: [daemon, openai], authenticate: daemon.authenticate });
 */
export function createOpenAiModule({ engine, approvalUrl }: OpenAiModuleOptions): GatewayModule {
  const models: EntryPoint = async (_request, response, context) => {
    const agents = await engine.agents.list(accessOf(context)).catch(rethrowAsChatError);
    // The default agent exists even where it has no backend, and a chat app would offer it first.
    const usable = agents.filter(({ backend }) => backend.problem === undefined);
    response.json({ object: 'list', data: usable.map(toModel) });
  };

  const model: EntryPoint = async (request, response, context) => {
    const id = String(request.params.model);
    response.json(toModel(await engine.agents.resolve(accessOf(context), id).catch(rethrowAsChatError)));
  };

  const complete: EntryPoint = async (request, response, context) => {
    const access = accessOf(context);
    const asked = readChatRequest(await context.readJson());
    if (isSideCall(request, asked))
      throw new ChatError(400, 'side_call', 'An agent does not make titles or tags. Give that job to a plain model.');
    const chat = toChat(engine, access, request, asked);
    const followed = (await answerPause(chat)) ?? { subscription: await startTask(chat), shown: '' };
    const taskId = followed.subscription.snapshot.id;
    const link = approvalUrl?.({ publicUrl: context.publicUrl, partition: access.partition, taskId });
    if (chat.stream) return streamCompletion({ ...followed, link }, context, chat.includeUsage);
    const completion = await completionOf({ ...followed, link }, response);
    await context.reserveReply?.(completion, { refusable: false });
    response.json(completion);
  };

  return {
    name: 'openai',
    entryPoints: {
      models,
      model,
      chatCompletions: async (...exchange) => Promise.resolve(complete(...exchange)).catch(rethrowAsChatError),
    },
    routes: [
      route('GET', '/models', 'models'),
      route('GET', '/models/{model}', 'model'),
      route('POST', '/chat/completions', 'chatCompletions'),
    ],
  };
}
