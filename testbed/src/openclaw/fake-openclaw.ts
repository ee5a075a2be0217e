import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { FakeOperatorServer } from './fake-operator-server.ts';

interface ResponsesBody {
  model: string;
  user?: string;
  stream?: boolean;
  instructions?: string;
  input: { type: string; role: string; content: { type: string; text?: string; source?: { type: string } }[] }[];
}

/** One accepted `POST /v1/responses`, with the means to script it. */
export interface FakeRun {
  headers: IncomingHttpHeaders;
  body: ResponsesBody;
  prompt: string;
  /** Aborted when the client hangs up before the run ends. */
  signal: AbortSignal;
  /** The raw response, to script a broken one. */
  response: ServerResponse;
  say(text: string): void;
  /** Asks to run a command, and resolves to whether it was allowed. `details` joins the approval's request. */
  exec(command: string, details?: object): Promise<boolean>;
}

/** Returning completes the run, or cuts it short with `'incomplete'`. Throwing fails it with that message. */
export type FakeScript = (run: FakeRun) => unknown;

export interface FakeOpenClaw {
  url: string;
  key: string;
  runs: FakeRun[];
  operators: FakeOperatorServer;
  /** Scripts the prompts that contain `marker`. The latest matching script wins; with none, the answer is `OK`. */
  on(marker: string, script: FakeScript): void;
  close(): Promise<void>;
}

const key = 'fake-openclaw-token';

/** Serves on loopback what OpenClaw 2026.9.6 does with these agents, and with URL fetching off. */
export async function startFakeOpenClaw(agents: readonly string[] = ['main']): Promise<FakeOpenClaw> {
  const runs: FakeRun[] = [];
  const scripts: { marker: string; script: FakeScript }[] = [{ marker: '', script: (run) => run.say('OK') }];
  const server = createServer((request, response) => void route(request, response).catch(() => response.destroy()));
  const operators = new FakeOperatorServer(server, key);

  async function route(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { url, headers } = request;
    if (url !== '/v1/models' && url !== '/v1/responses') return response.writeHead(404).end('Not Found');
    if (headers.authorization !== `Bearer ${key}`) return refuse(response, 'Unauthorized', 401, 'unauthorized');
    if (url === '/v1/models') {
      const ids = ['openclaw', ...['default', ...agents].map((agent) => `openclaw/${agent}`)];
      return sendJson(response, 200, { object: 'list', data: ids.map((id) => ({ id, object: 'model' })) });
    }
    const body = (await json(request)) as ResponsesBody;
    const named = headers['x-openclaw-agent-id'] ?? body.model.split('/')[1];
    if (!named && agents.length > 1) return refuse(response, 'Multiple agents are configured, but none is selected.');
    const agent = String(named ?? agents[0]);
    if (!agents.includes(agent)) return refuse(response, `Unknown agent '${agent}'.`);
    const content = body.input.flatMap((item) => item.content);
    if (content.some(({ source }) => source?.type === 'url')) return refuse(response, 'invalid request');

    const hangUp = new AbortController();
    response.on('close', () => response.writableEnded || hangUp.abort());
    const reply = startReply(response, body);
    const sessionKey = String(headers['x-openclaw-session-key'] ?? `agent:${agent}:openresponses-user:${body.user}`);
    const origin = { runId: reply.id, sessionKey };
    const run: FakeRun = {
      headers,
      body,
      response,
      prompt: content.flatMap(({ text }) => text ?? []).join('\n'),
      signal: hangUp.signal,
      say: reply.say,
      exec: (command, details) =>
        operators.ask({ command, cwd: '/workspace', host: 'gateway', ...origin, ...details }, hangUp.signal),
    };
    runs.push(run);
    try {
      const outcome = await scripts.findLast(({ marker }) => run.prompt.includes(marker))?.script(run);
      return reply.end(outcome === 'incomplete' ? outcome : 'completed');
    } catch (error) {
      return reply.end('failed', (error as Error).message);
    }
  }

  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    key,
    runs,
    operators,
    on: (marker, script) => void scripts.push({ marker, script }),
    async close() {
      operators.disconnect();
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

interface Reply {
  id: string;
  say(text: string): void;
  end(status: 'completed' | 'incomplete' | 'failed', message?: string): void;
}

function startReply(response: ServerResponse, { model, stream }: ResponsesBody): Reply {
  const id = `resp_${randomUUID()}`;
  const item = { type: 'message', id: `msg_${randomUUID()}`, role: 'assistant' };
  const place = { item_id: item.id, output_index: 0, content_index: 0 };
  const empty = { id, object: 'response', model, output: [], usage: { input_tokens: 0, output_tokens: 0 } };
  let text = '';
  function send(type: string, fields: object): void {
    if (stream) response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  }

  if (stream) response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8' });
  for (const type of ['response.created', 'response.in_progress']) {
    send(type, { response: { ...empty, status: 'in_progress' } });
  }
  send('response.output_item.added', { output_index: 0, item: { ...item, content: [], status: 'in_progress' } });
  send('response.content_part.added', { ...place, part: { type: 'output_text', text } });

  return {
    id,
    say(delta) {
      text += delta;
      send('response.output_text.delta', { ...place, delta });
    },
    end(status, message) {
      if (response.writableEnded) return;
      const part = { type: 'output_text', text };
      const whole = { ...item, content: [part], phase: 'final_answer', status };
      const answered = {
        output: [whole],
        usage: { input_tokens: 11, output_tokens: 7 },
        incomplete_details: status === 'incomplete' ? { reason: 'max_output_tokens' } : undefined,
      };
      const result = {
        ...empty,
        status,
        ...(status === 'failed' ? { error: { code: 'api_error', message } } : answered),
      };
      if (status !== 'failed') {
        send('response.output_text.done', { ...place, text });
        send('response.content_part.done', { ...place, part });
        send('response.output_item.done', { output_index: 0, item: whole });
      }
      send(`response.${status}`, { response: result });
      if (stream) response.end('data: [DONE]\n\n');
      else sendJson(response, status === 'failed' ? 500 : 200, result);
    },
  };
}

function refuse(response: ServerResponse, message: string, status = 400, type = 'invalid_request_error'): void {
  sendJson(response, status, { error: { message, type } });
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json; charset=utf-8' }).end(JSON.stringify(body));
}
