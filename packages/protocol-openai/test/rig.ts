import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { createGateway, createLocalProvider, signToken, type TokenGrant } from '@a2a-gateway/gateway-core';
import OpenAI, { type APIError, type ClientOptions } from 'openai';
import { onTestFinished } from 'vitest';
import { type BuiltInAgent, createDaemon, type Store } from '../../a2a-daemon/src/index.ts';
import { createScriptedHandler, type ScriptedHandler } from '../../a2a-daemon/test/support/scripted-handler.ts';
import { createOpenAiModule } from '../src/index.ts';

export { gate } from '../../a2a-daemon/test/support/scripted-handler.ts';
export { openTestStore } from '../../a2a-daemon/test/support/stores.ts';

export type Message = OpenAI.ChatCompletionMessageParam;
export const user = (content): Message => ({ role: 'user', content });
export const assistant = (content: string): Message => ({ role: 'assistant', content });

const secret = 'a secret that only these tests use';

/** A replica for one test. Unless it is given a `part`, it serves a new tenant. */
export async function startReplica(
  store: Store,
  options: { handler?: ScriptedHandler; part?: string; agents?: BuiltInAgent[] } = {},
) {
  const { handler = createScriptedHandler(), part = crypto.randomUUID() } = options;
  const partition = `a2a#${part}`;
  const daemon = createDaemon({
    store,
    handlers: [handler],
    defaultAgentId: 'buyer',
    agents: [
      { id: 'buyer', name: 'The buyer', metadata: { instructions: 'Buy well.' } },
      { id: 'team/guarded', metadata: { require_approval: true } },
      ...(options.agents ?? []),
    ],
    timing: { shutdownGraceMs: 0, flushMs: 10, pollMs: 25 },
  });
  const approvalUrl = ({ publicUrl, taskId }) => `${publicUrl}/inbox/${taskId}`;
  const local = await createLocalProvider({ secret });
  const gateway = createGateway({
    modules: [daemon, daemon.guardStreams(createOpenAiModule({ engine: daemon.engine, approvalUrl }))],
    authenticate: [daemon.authenticate, local.authenticate],
  });
  const { url } = await gateway.listen();
  onTestFinished(() => gateway.close());
  const baseURL = `${url}/a2a/${part}/v1`;
  const token = (grant: Partial<TokenGrant> = {}) =>
    signToken({ subject: 'alice', partitions: [partition], ...grant }, { secret });
  const clientOf = async (grant?: Partial<TokenGrant>, more?: ClientOptions) =>
    new OpenAI({ baseURL, apiKey: await token(grant), ...more });
  const operator = { partition, principal: { subject: 'olga', role: 'operator', partitions: [partition] } } as const;
  const tasks = daemon.tasks(operator);
  return { url, baseURL, part, handler, daemon, gateway, operator, tasks, token, clientOf, client: await clientOf() };
}

/** The reply's text, by either way of asking. */
export async function ask(
  client: OpenAI,
  messages: Message[] | string,
  { stream = false, model = 'buyer', headers = {} } = {},
) {
  const body = { model, messages: typeof messages === 'string' ? [user(messages)] : messages };
  const completion = stream
    ? await client.chat.completions.stream(body, { headers }).finalChatCompletion()
    : await client.chat.completions.create(body, { headers });
  return completion.choices[0]!.message.content ?? '';
}

export function refusalOf(call: Promise<unknown>): Promise<APIError> {
  return call.then(
    (result) => Promise.reject(new Error(`Expected a refusal, but got ${JSON.stringify(result)}`)),
    (error) => error,
  );
}

export const approvalIdIn = (reply: string) => /`approve (\w+)`/.exec(reply)![1]!;

/** A link whose connections can be reset, and which can then lead to another replica. */
export async function startLink(url: string) {
  const sockets = new Set<Socket>();
  const link = {
    target: url,
    connections: 0,
    url: '',
    reset() {
      for (const socket of sockets) socket.resetAndDestroy();
    },
  };
  const server = createServer((socket) => {
    link.connections++;
    const upstream = connect(Number(new URL(link.target).port), '127.0.0.1');
    sockets.add(socket);
    socket.on('close', () => {
      sockets.delete(socket);
      upstream.destroy();
    });
    for (const end of [socket, upstream]) end.on('error', () => socket.destroy());
    socket.pipe(upstream).pipe(socket);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    link.reset();
    server.close();
  });
  link.url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  return link;
}
