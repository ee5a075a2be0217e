import { expect, onTestFinished, vi } from 'vitest';

export interface Target {
  url: string;
  token: string;
  /** Default: acme. */
  part?: string;
}

function headersOf({ token, part = 'acme' }: Target) {
  return { Authorization: `Bearer ${token}`, 'Part-Id': part };
}

export function post(
  target: Target,
  body: unknown,
  { path = 'a2a', headers = {}, signal = undefined as AbortSignal | undefined } = {},
) {
  return fetch(`${target.url}/a2a/${path}`, {
    method: 'POST',
    headers: { ...headersOf(target), ...headers },
    body: typeof body === 'string' ? body : JSON.stringify(body),
    signal,
  });
}

export function request(method: string, params?: unknown) {
  return { jsonrpc: '2.0', id: '1', method, params };
}

export async function rpc(target: Target, method: string, params?: unknown, path = 'a2a') {
  const response = await post(target, request(method, params), { path });
  expect(response.status).toBe(200);
  return JSON.parse(await response.text());
}

export function send(target: Target, params: object) {
  return rpc(target, 'message/send', params);
}

export async function get(target: Target, id: string) {
  return (await rpc(target, 'tasks/get', { id, metadata: { agent_uuid: 'a2a-hermes-agent' } })).result;
}

export function say(text: string, metadata?: object) {
  return { message: { role: 'ROLE_USER', parts: [{ text }] }, metadata };
}

/** What SilvaEngine's own clients send. */
export function execute(text: string, taskId: string, metadata?: object) {
  return say(text, { operation: 'task_execution', task_data: { task_id: taskId, task_type: 'test' }, ...metadata });
}

export function approve(taskId: string, metadata?: object) {
  return say('yes', { operation: 'approval_response', task_id: taskId, approved: true, ...metadata });
}

export function waitFor<T>(check: () => T | Promise<T>) {
  return vi.waitFor(check, { timeout: 15_000, interval: 10 });
}

/** Collects a response's events as they come. */
export function collect(response: Response) {
  const frames: ReturnType<typeof JSON.parse>[] = [];
  const ended = (async () => {
    let rest = '';
    for await (const chunk of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      const events = (rest + chunk).split('\n\n');
      rest = events.pop() ?? '';
      for (const event of events) {
        const [, name, data] = /^(?:event: (.*)\n)?data: (.*)$/s.exec(event) ?? [];
        if (data) frames.push({ ...(name && { event: name }), ...JSON.parse(data) });
      }
    }
  })().catch(() => {});
  return { frames, ended };
}

/** Opens the feed until the test ends. */
export async function listen(target: Target, query = '') {
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  const response = await fetch(`${target.url}/a2a/a2a_sse${query}`, {
    headers: headersOf(target),
    signal: controller.signal,
  });
  const { frames, ended } = collect(response);
  const of = (taskId: string) => frames.filter((frame) => frame.task_id === taskId);
  const tokens = (taskId: string) => of(taskId).flatMap(({ artifact }) => (artifact ? [artifact.text] : []));
  return {
    ...{ status: response.status, frames, ended, of, tokens },
    reaches: (taskId: string, state: string) =>
      waitFor(() => {
        const frame = of(taskId).findLast((candidate) => candidate.state === state);
        expect(frame, `${taskId} is ${state}`).toBeDefined();
        return frame;
      }),
  };
}
