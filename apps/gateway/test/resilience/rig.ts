import { randomUUID } from 'node:crypto';
import type { GatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';
import type { FakeHermes, Step } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { createParser } from 'eventsource-parser';
import { expect } from 'vitest';

export const newPart = () => `t${randomUUID().slice(0, 8)}`;

export const stateOf = (task) => task?.status.state.replace('TASK_STATE_', '').toLowerCase();

export const summarize = (task) => ({
  state: stateOf(task),
  answer: task?.artifacts?.[0]?.parts[0].text ?? '',
  reason: task?.status.message?.parts[0].text,
  approval: task?.status.message?.parts.find(({ data }) => data?.approval)?.data.approval,
});

export const message = (text: string, more = {}) => ({
  messageId: randomUUID(),
  role: 'ROLE_USER',
  parts: [{ text }],
  ...more,
});

/** Collects the events of a stream as they come. */
export function collect(response: Response) {
  const seen = { events: [] as unknown[], ended: false };
  const parser = createParser({ onEvent: ({ data }) => seen.events.push(JSON.parse(data)) });
  const pieces = response.body!.pipeThrough(new TextDecoderStream());
  void pieces
    .pipeTo(new WritableStream({ write: (piece) => parser.feed(piece) }))
    .catch(() => {})
    .then(() => {
      seen.ended = true;
    });
  return seen;
}

/** What a subscriber has on screen after these events. */
export function screenOf(events) {
  let answer = '';
  let state: string | undefined;
  for (const { task, statusUpdate, artifactUpdate: update } of events.map(({ result }) => result)) {
    if (task) answer = summarize(task).answer;
    if (update) answer = (update.append ? answer : '') + update.artifact.parts[0].text;
    else state = stateOf(task ?? statusUpdate);
  }
  return { state, answer };
}

/** One tenant's calls to one replica, with the HTTP status in view. */
export function tenant(
  gateway: GatewayProcess,
  part: string,
  { role = 'caller', agentId = 'a2a-hermes-agent', subject = 'alice' } = {},
) {
  const headers = {
    authorization: `Bearer ${gateway.token({ partitions: [`a2a#${part}`], role, subject })}`,
    'part-id': part,
  };
  const url = gateway.agentUrl(agentId, part);
  const body = (method: string, params: object) => JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
  const post = (text: string, signal?: AbortSignal) => fetch(url, { method: 'POST', headers, body: text, signal });
  const open = (method: string, params: object, signal?: AbortSignal) => post(body(method, params), signal);

  async function rpc(method: string, params: object) {
    const response = await open(method, params);
    return { status: response.status, ...(await response.json()) };
  }
  const send = (sent: object, configuration = {}) =>
    rpc('SendMessage', { message: sent, configuration: { returnImmediately: true, ...configuration } });
  const get = async (id: string) => summarize((await rpc('GetTask', { id, historyLength: 0 })).result);

  return {
    ...{ url, headers, body, post, open, rpc, send, get },
    async start(prompt: string, more = {}): Promise<string> {
      const { result, error } = await send(message(prompt, more));
      expect(error).toBeUndefined();
      return result.task.id;
    },
    ask: async (prompt: string, more = {}) =>
      rpc('SendMessage', { message: message(prompt, more) }).then(({ result, error }) =>
        error ? { state: `refused: ${error.message}` } : summarize(result.task),
      ),
    until: (id: string, expected: object) => expect.poll(() => get(id), { interval: 100 }).toMatchObject(expected),
    subscribe: async (id: string) => collect(await open('SubscribeToTask', { id })),
    feed: async () => collect(await fetch(`${gateway.url}/a2a/a2a_sse`, { headers })),
    api: (method: string, path: string, sent?: object) =>
      fetch(`${gateway.url}/a2a/${part}/api/${path}`, { method, headers, body: JSON.stringify(sent) }),
  };
}

export function script(hermes: FakeHermes, ...steps: Step[]) {
  const prompt = randomUUID();
  hermes.on(prompt, steps);
  return prompt;
}

/** A run that says "before ", and ends with "after" once it is released. */
export function heldRun(hermes: FakeHermes) {
  const { promise, resolve } = Promise.withResolvers<void>();
  const prompt = script(hermes, 'before ', { wait: promise }, 'after');
  return { prompt, release: resolve, runs: () => hermes.runsOf(prompt) };
}

export const running = { state: 'working', answer: 'before ' };
export const whole = { state: 'completed', answer: 'before after' };

export const logged = (gateway: GatewayProcess, text: string) =>
  gateway.logs().filter(({ msg }) => String(msg).includes(text));

export const readiness = (gateway: GatewayProcess) => fetch(`${gateway.url}/ready`).then(({ status }) => status);
