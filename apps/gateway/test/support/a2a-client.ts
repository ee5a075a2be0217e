import { randomUUID } from 'node:crypto';
import type { GatewayProcess, Grant } from '@a2a-gateway/testbed/gateway/gateway-process';
import { GetTaskRequest, SendMessageRequest, StreamResponse, Task } from '@a2a-js/sdk';
import { ClientFactory, JsonRpcTransportFactory } from '@a2a-js/sdk/client';
import { expect } from 'vitest';

type Parts = { text?: string; data?: { approval?: { id: string; action: string } } }[];
type WireTask = {
  id: string;
  contextId: string;
  status: { state: string; message?: { parts: Parts } };
  artifacts?: { parts: Parts }[];
};

const textOf = (parts: Parts = []) => parts.map(({ text }) => text ?? '').join('');

function summarize(task: Task) {
  const { id, contextId, status, artifacts } = Task.toJSON(task) as WireTask;
  return {
    id,
    contextId,
    state: status.state.replace('TASK_STATE_', '').replace('_', '-').toLowerCase(),
    answer: textOf(artifacts?.[0]?.parts),
    message: textOf(status.message?.parts),
    approval: status.message?.parts.find(({ data }) => data?.approval)?.data?.approval,
  };
}

/** Reads a stream in the background, into what a client that shows it would know. */
function watch(events: AsyncIterable<StreamResponse>) {
  const seen = { id: '', state: '', answer: '', pieces: [] as string[] };
  async function read() {
    for await (const { payload } of events) {
      if (payload?.$case === 'task') {
        const { id, state, answer } = summarize(payload.value);
        Object.assign(seen, { id, state, answer });
      } else if (payload?.$case === 'statusUpdate') {
        seen.state = summarize(
          Task.fromJSON((StreamResponse.toJSON({ payload }) as { statusUpdate: object }).statusUpdate),
        ).state;
      } else if (payload?.$case === 'artifactUpdate') {
        const text = payload.value.artifact!.parts.map(({ content }) => content?.value).join('');
        seen.answer = (payload.value.append ? seen.answer : '') + text;
        if (text) seen.pieces.push(text);
      }
    }
    return seen;
  }
  const ended = read();
  // A test that kills the gateway never looks at how the stream ended.
  ended.catch(() => {});
  return { seen, ended };
}

/** The official client, which is given only the agent's address and a token. */
export async function connect(gateway: GatewayProcess, agentId?: string, grant?: Grant) {
  const fetchImpl: typeof fetch = (url, init) => {
    const headers = new Headers(init?.headers);
    headers.set('authorization', `Bearer ${gateway.token(grant)}`);
    return fetch(url, { ...init, headers });
  };
  const factory = new ClientFactory({ transports: [new JsonRpcTransportFactory({ fetchImpl })] });
  const client = await factory.createFromUrl(gateway.agentUrl(agentId));
  const request = (text: string, ids: object = {}, configuration: object = {}) =>
    SendMessageRequest.fromJSON({
      message: { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }], ...ids },
      configuration,
    });
  const get = async (id: string) => summarize(await client.getTask(GetTaskRequest.fromJSON({ id })));

  return {
    get,
    send: async (text: string, ids?: { contextId?: string; taskId?: string; messageId?: string; parts?: object[] }) =>
      summarize((await client.sendMessage(request(text, ids))) as Task),
    start: async (text: string) =>
      summarize((await client.sendMessage(request(text, {}, { returnImmediately: true }))) as Task),
    stream: (text: string) => watch(client.sendMessageStream(request(text))),
    subscribe: (id: string) => watch(client.resubscribeTask({ id, tenant: '' })),
    cancel: async (id: string) => summarize(await client.cancelTask({ id, tenant: '', metadata: undefined })),
    async reaches(id: string, state: string) {
      await expect.poll(async () => (await get(id)).state, { timeout: 40_000, interval: 100 }).toBe(state);
      return get(id);
    },
  };
}

export type Client = Awaited<ReturnType<typeof connect>>;
