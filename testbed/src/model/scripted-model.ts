import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface ModelMessage {
  role: string;
  content?: string | null | { type: string; text?: string; [field: string]: unknown }[];
  [field: string]: unknown;
}

export interface ModelRequest {
  headers: IncomingHttpHeaders;
  body: { model: string; messages: ModelMessage[]; stream?: boolean; tools?: unknown[]; [field: string]: unknown };
  /** The text of the last user message. */
  prompt: string;
  /** The text of each tool result since that message. */
  toolResults: string[];
  /** Whether the client hung up before the reply was complete. */
  abandoned: boolean;
}

export interface ModelReply {
  /** The tokens to send. A promise among them holds back the rest until it resolves. */
  tokens?: readonly (string | Promise<unknown>)[];
  toolCalls?: readonly { name: string; arguments: object }[];
  /** Answers with this HTTP error instead. Clients tend to retry 5xx, but not 400. */
  fail?: { status: number; message: string };
}

/** Decides each reply. It may be asynchronous, to hang before the first byte. */
export type ModelScript = (request: ModelRequest) => ModelReply | Promise<ModelReply>;

export interface ScriptedModel {
  /** The OpenAI base URL, ending in `/v1`. */
  url: string;
  name: string;
  requests: ModelRequest[];
  /** Scripts the prompts that contain `marker`. The latest matching script wins. */
  on(marker: string, script: ModelReply | ModelScript): void;
  close(): Promise<void>;
}

const name = 'scripted-model';
const usage = { prompt_tokens: 11, completion_tokens: 7, total_tokens: 18 };

/** Starts an OpenAI-compatible chat server on loopback. Prompts with no script go to `fallback`. */
export async function startScriptedModel(fallback: ModelScript = () => ({ tokens: ['OK'] })): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];
  const scripts: { marker: string; script: ModelReply | ModelScript }[] = [];

  async function complete(request: ModelRequest, response: ServerResponse): Promise<void> {
    requests.push(request);
    response.on('close', () => {
      request.abandoned = !response.writableEnded;
    });
    const script = scripts.findLast(({ marker }) => request.prompt.includes(marker))?.script ?? fallback;
    const reply = typeof script === 'function' ? await script(request) : script;
    if (reply.fail) {
      return sendJson(response, reply.fail.status, { error: { message: reply.fail.message, type: 'scripted_error' } });
    }
    await (request.body.stream ? streamReply : sendReply)(response, reply, `chatcmpl-${requests.length}`);
  }

  const server = createServer((request, response) => {
    if (request.url === '/v1/models') {
      sendJson(response, 200, { object: 'list', data: [{ id: name, object: 'model', owned_by: 'testbed' }] });
    } else if (request.url === '/v1/chat/completions' && request.method === 'POST') {
      json(request)
        .then((body) => complete(describe(request.headers, body as ModelRequest['body']), response))
        .catch((error: Error) => response.destroy(error));
    } else {
      sendJson(response, 404, { error: { message: 'Not found' } });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    name,
    requests,
    on: (marker, script) => void scripts.push({ marker, script }),
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/** The text of a message, whether its content is a string or a list of parts. */
export function textOfMessage({ content }: ModelMessage): string {
  return Array.isArray(content) ? content.flatMap((part) => part.text ?? []).join('\n') : (content ?? '');
}

function describe(headers: IncomingHttpHeaders, body: ModelRequest['body']): ModelRequest {
  const [user, ...later] = body.messages.slice(body.messages.findLastIndex(({ role }) => role === 'user'));
  const toolResults = later.filter(({ role }) => role === 'tool').map(textOfMessage);
  return { headers, body, prompt: user ? textOfMessage(user) : '', toolResults, abandoned: false };
}

function toolCallsOf(reply: ModelReply, id: string): object[] | undefined {
  return reply.toolCalls?.map((call, index) => ({
    index,
    id: `call-${id}-${index}`,
    type: 'function',
    function: { name: call.name, arguments: JSON.stringify(call.arguments) },
  }));
}

async function streamReply(response: ServerResponse, reply: ModelReply, id: string): Promise<void> {
  const send = (fields: object): boolean =>
    response.write(
      `data: ${JSON.stringify({ id, object: 'chat.completion.chunk', created: 1, model: name, ...fields })}\n\n`,
    );
  const sendDelta = (delta: object, finish_reason: string | null = null): boolean =>
    send({ choices: [{ index: 0, delta, finish_reason }] });

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  sendDelta({ role: 'assistant', content: '' });
  for (const token of reply.tokens ?? []) {
    if (typeof token === 'string') sendDelta({ content: token });
    else await token;
  }
  if (reply.toolCalls) sendDelta({ tool_calls: toolCallsOf(reply, id) });
  sendDelta({}, reply.toolCalls ? 'tool_calls' : 'stop');
  send({ choices: [], usage });
  response.end('data: [DONE]\n\n');
}

async function sendReply(response: ServerResponse, reply: ModelReply, id: string): Promise<void> {
  await Promise.all(reply.tokens ?? []);
  const content = reply.tokens?.filter((token) => typeof token === 'string').join('') ?? null;
  const message = { role: 'assistant', content, tool_calls: toolCallsOf(reply, id) };
  const choices = [{ index: 0, message, finish_reason: reply.toolCalls ? 'tool_calls' : 'stop' }];
  sendJson(response, 200, { id, object: 'chat.completion', created: 1, model: name, choices, usage });
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
