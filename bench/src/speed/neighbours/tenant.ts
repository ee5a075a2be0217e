import { randomUUID } from 'node:crypto';
import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { signTestToken } from '@a2a-gateway/testbed/gateway/gateway-process';
import { Agent, type Dispatcher, request } from 'undici';
import { userMessage } from '../../client/a2a-client.ts';
import type { WireEvent, WireTask } from '../../client/wire.ts';
import { prose } from '../script.ts';

/** `served`, `refused` (a 429 or 503 with `Retry-After`, or GraphQL's like), or a description of anything else. */
export type Outcome = string;

export interface Answer {
  outcome: Outcome;
  body: Buffer;
}

export interface Send {
  /** A script for Hermes, or a play for the scripted handler. */
  prompt: object;
  /** Characters that follow the prompt's first line. */
  padding?: number;
  agent?: string;
  message?: object;
  configuration?: object;
}

const hermesAgent = 'a2a-hermes-agent';
const paddingMark = '<padding>';
const paddings = new Map<number, Buffer>();
const patienceMs = 60_000;

/** Large bodies share one buffer, so that making them takes little of the machine. */
export function rpcBody(method: string, params: object, padding = 0): Buffer {
  const [before = '', after = ''] = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }).split(paddingMark);
  if (!paddings.has(padding)) paddings.set(padding, Buffer.from(prose(padding)));
  return Buffer.concat([Buffer.from(before), paddings.get(padding) as Buffer, Buffer.from(after)]);
}

export function sendBody({ prompt, padding, message, configuration }: Send, method = 'SendMessage'): Buffer {
  const text = `${JSON.stringify(prompt)}\n${paddingMark}`;
  const params = {
    message: userMessage(randomUUID(), text, message),
    configuration: { historyLength: 0, ...configuration },
  };
  return rpcBody(method, params, padding);
}

export const resultOf = <Result>({ body }: Answer): Result => JSON.parse(body.toString()).result;

function outcomeOf({ statusCode, headers }: Dispatcher.ResponseData, body: Buffer): Outcome {
  if ((statusCode === 429 || statusCode === 503) && headers['retry-after']) return 'refused';
  // GraphQL says it in an error, with HTTP 200.
  if (body.length < 10_000 && body.includes('"code":"OVERLOADED"')) return 'refused';
  const start = body.subarray(0, 200).toString();
  if (statusCode < 300 && !/"errors?":/.test(start)) return 'served';
  return `HTTP ${statusCode} ${/"(?:message|detail)":"([^"]{0,70})/.exec(start)?.[1] ?? ''}`.trim();
}

/** One partition's admin, calling one replica. A refusal or a lost connection is an outcome, not an error. */
export class Tenant implements AsyncDisposable {
  readonly headers: Record<string, string>;
  readonly url: string;
  readonly part: string;
  readonly #dispatcher = new Agent({ headersTimeout: patienceMs, bodyTimeout: 0 });
  readonly #sockets: Socket[] = [];

  constructor(url: string, part: string) {
    this.url = url;
    this.part = part;
    const token = signTestToken({ role: 'admin', partitions: [`a2a#${part}`] });
    this.headers = { authorization: `Bearer ${token}`, 'part-id': part, 'a2a-version': '1.0' };
  }

  agentPath(agent = hermesAgent): string {
    return `/a2a/${this.part}/agents/${agent}/`;
  }

  async request(method: string, path: string, body?: Buffer | string, headers = this.headers): Promise<Answer> {
    try {
      const response = await request(this.url + path, { dispatcher: this.#dispatcher, method, headers, body });
      const bytes = Buffer.from(await response.body.arrayBuffer());
      return { outcome: outcomeOf(response, bytes), body: bytes };
    } catch (error) {
      return { outcome: `no answer (${(error as NodeJS.ErrnoException).code})`, body: Buffer.alloc(0) };
    }
  }

  rpc(method: string, params: object, agent?: string): Promise<Answer> {
    return this.request('POST', this.agentPath(agent), rpcBody(method, params));
  }

  send(send: Send): Promise<Answer> {
    return this.request('POST', this.agentPath(send.agent), sendBody(send));
  }

  graphql(query: string): Promise<Answer> {
    return this.request('POST', '/a2a/a2a_core_graphql', JSON.stringify({ query }));
  }

  /** Sets a task up, and tries again after a refusal. Throws if it cannot. */
  async task(send: Send): Promise<WireTask> {
    return resultOf<Required<WireEvent>>(await insist(() => this.send(send))).task;
  }

  async save(path: string, body: object): Promise<void> {
    await insist(() => this.request('PUT', `/a2a/${this.part}/api/${path}`, JSON.stringify(body)));
  }

  /** Opens a stream and throws its events away. `ended` says whether the last of them had the text `last`. */
  async follow(path: string, body?: Buffer, last = ''): Promise<{ outcome: Outcome; ended: Promise<Outcome> }> {
    const options = { dispatcher: this.#dispatcher, method: body ? 'POST' : 'GET', headers: this.headers, body };
    const response = await request(this.url + path, options).catch(() => undefined);
    if (!response?.headers['content-type']?.includes('text/event-stream')) {
      const outcome = response ? outcomeOf(response, Buffer.from(await response.body.text())) : 'no answer';
      return { outcome, ended: Promise.resolve(outcome) };
    }
    const ended = new Promise<Outcome>((resolve) => {
      let tail = Buffer.alloc(0);
      response.body.on('data', (chunk: Buffer) => (tail = Buffer.concat([tail, chunk.subarray(-500)]).subarray(-500)));
      response.body.on('end', () => resolve(tail.includes(last) ? 'served' : 'ended early'));
      response.body.on('error', () => resolve('cut off'));
    });
    return { outcome: 'served', ended };
  }

  /** Writes the start of a request, or all of it, and reads nothing. */
  stall(path: string, body: Buffer, declared = body.length): void {
    const { hostname, port, host } = new URL(this.url);
    const socket = connect(Number(port), hostname).on('error', () => {});
    const headers = Object.entries({ host, ...this.headers, 'content-length': declared });
    socket.pause().write(`POST ${path} HTTP/1.1\r\n${headers.map((pair) => `${pair.join(': ')}\r\n`).join('')}\r\n`);
    socket.write(body);
    this.#sockets.push(socket);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const socket of this.#sockets) socket.destroy();
    await this.#dispatcher.destroy();
  }
}

/** Calls again after each refusal, as `Retry-After` asks, and throws at any other failure. */
export async function insist(call: () => Promise<Answer>): Promise<Answer> {
  for (const end = Date.now() + patienceMs; ; await sleep(1000)) {
    const answer = await call();
    if (answer.outcome === 'served') return answer;
    if (answer.outcome !== 'refused' || Date.now() > end) throw new Error(`A call failed: ${answer.outcome}`);
  }
}
