import { once } from 'node:events';
import { createDaemon, type Store } from '@a2a-gateway/a2a-daemon';
import { createGateway, createLocalProvider, signToken } from '@a2a-gateway/gateway-core';
import { defineHandler, HandlerError, textOf } from '@a2a-gateway/handler';
import { z } from 'zod';

/** Each prompt leaves a different kind of task behind. */
const handler = defineHandler({
  name: 'sample',
  accepts: ['text/plain'],
  config: {
    schema: z.object({ sample_url: z.string(), sample_key: z.string(), tone: z.string() }),
    secrets: ['sample_key'],
    addresses: ['sample_url'],
  },
  async *askModel({ parts, history, config, signal }) {
    const prompt = textOf(parts);
    if (prompt === 'fail') throw new HandlerError('It failed.');
    yield { type: 'text', text: `${prompt}: ` };
    yield { type: 'checkpoint', checkpoint: { run: prompt } };
    if (prompt === 'ask')
      yield { type: 'pause', pause: { kind: 'question', id: 'q', parts: [{ type: 'text', text: 'Which?' }] } };
    if (prompt === 'risky')
      yield { type: 'pause', pause: { kind: 'approval', id: 'a', description: 'Risky', action: 'rm a' } };
    if (prompt === 'hang') await once(signal, 'abort');
    yield { type: 'text', text: JSON.stringify({ history: history.map((message) => textOf(message.parts)), config }) };
  },
  async answer() {},
  async *resume({ reply }, { run }: { run: string }) {
    yield { type: 'progress', progress: { kind: 'tool', tool: 'search', status: 'completed' } };
    yield {
      type: 'artifact',
      artifact: { id: 'file', parts: [{ type: 'file', mediaType: 'image/png', base64: 'AAE=' }] },
    };
    yield { type: 'usage', usage: { inputTokens: 3, outputTokens: 5 } };
    yield { type: 'text', text: `resumed ${run}${reply ? ` after the ${reply.kind}` : ''}` };
  },
});

export async function startSampleGateway(store: Store, encryptionKeys?: string[]) {
  const secret = crypto.randomUUID();
  // No name resolves, so a webhook stays owed and nothing is ever connected to.
  const webhooks = { resolve: () => Promise.reject(new Error('No such host')) };
  const daemon = createDaemon({
    store,
    handlers: [handler],
    webhooks,
    encryptionKeys,
    publicUrl: 'https://gateway.test',
    // A test sets this process's clock back to when the sample was written.
    timing: { shutdownGraceMs: 0, clockToleranceMs: Number.POSITIVE_INFINITY },
  });
  const { authenticate } = await createLocalProvider({ secret });
  const gateway = createGateway({ modules: [daemon], authenticate: [daemon.authenticate, authenticate] });
  const { url } = await gateway.listen();
  const tokens = {
    admin: await signToken({ subject: 'root', role: 'admin' }, { secret }),
    bob: await signToken({ subject: 'bob', role: 'approver', partitions: ['a2a#*'] }, { secret }),
    alice: await signToken({ subject: 'alice', partitions: ['a2a#*'] }, { secret }),
  };

  async function request(method: string, path: string, body?: object, token = tokens.admin) {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(`${url}/a2a/${path}`, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return response.json();
  }

  async function send(text: string, { agent = 'acme/agents/ops', configuration = {}, ...ids } = {}) {
    const message = { messageId: 'm', role: 'ROLE_USER', parts: [{ text }], ...ids };
    const { task } = await request('POST', `${agent}/message:send`, { message, configuration }, tokens.alice);
    return { id: task.id as string, answer: task.artifacts?.[0]?.parts[0].text };
  }

  return { request, send, tokens, close: () => gateway.close().then(() => store.close()) };
}

export type SampleGateway = Awaited<ReturnType<typeof startSampleGateway>>;

export const oddText = 'é 😀 שלום \0 \ud83d';
