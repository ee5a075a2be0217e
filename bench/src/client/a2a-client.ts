import { createParser } from 'eventsource-parser';
import { Agent, type Dispatcher, request } from 'undici';
import type { WireEvent } from './wire.ts';

/** An agent's address and the token to call it with. */
export interface Target {
  url: string;
  token: string;
}

/** The server answered, with an error. Anything else that a call throws is a failed connection or a timeout. */
export class Refusal extends Error {
  readonly status: number;
  readonly code: number | undefined;

  constructor(status: number, body: string) {
    super(`HTTP ${status}: ${body.slice(0, 300)}`);
    this.status = status;
    this.code = Number(/"code":(-?\d+)/.exec(body)?.[1]) || undefined;
  }
}

/** MCP, which is JSON-RPC too, insists on `accept`. */
const postHeaders = {
  'content-type': 'application/json',
  accept: 'application/json, text/event-stream',
  'a2a-version': '1.0',
};

/** A lean JSON-RPC client for A2A 1.0, so that a load's own cost stays small beside the server's. It never retries. */
export class A2aClient {
  readonly #dispatcher: Agent;

  /** `timeoutMs` bounds the wait for a response to begin, and `silenceMs` each wait after that. 0 is no bound. */
  constructor({ timeoutMs = 0, silenceMs = 0 } = {}) {
    this.#dispatcher = new Agent({ headersTimeout: timeoutMs, bodyTimeout: silenceMs });
  }

  async call<Result>(target: Target, method: string, params: object): Promise<Result> {
    const { statusCode, body } = await this.#post(target, method, params);
    return resultOf(statusCode, await body.text());
  }

  /** Resolves when the server ends the stream. */
  async stream(target: Target, method: string, params: object, onEvent: (event: WireEvent) => void): Promise<void> {
    await readEvents(await this.#post(target, method, params), (data) => onEvent(resultOf(200, data)));
  }

  /** For the other protocols: gives the reply's JSON, or each of its events that has any. */
  async post(target: Target, body: object, onData: (data: string) => void): Promise<void> {
    const response = await this.#postJson(target, body);
    const isJson = response.statusCode === 200 && response.headers['content-type']?.includes('application/json');
    if (isJson) onData(await response.body.text());
    else await readEvents(response, (data) => data && onData(data));
  }

  /** Reads the events of a plain GET, such as a partition's feed. */
  async listen(target: Target, headers: Record<string, string>, onData: (data: string) => void): Promise<void> {
    const response = await request(target.url, {
      dispatcher: this.#dispatcher,
      headers: { authorization: `Bearer ${target.token}`, ...headers },
    });
    await readEvents(response, onData);
  }

  /** A read from the operator API. */
  async read<Result>({ url, token }: Target): Promise<Result> {
    const headers = { authorization: `Bearer ${token}` };
    const { statusCode, body } = await request(url, { dispatcher: this.#dispatcher, headers });
    const text = await body.text();
    if (statusCode !== 200) throw new Refusal(statusCode, text);
    return JSON.parse(text);
  }

  /** A write to the operator API. */
  async change({ url, token }: Target, method: 'PUT' | 'DELETE', json?: object): Promise<void> {
    const { statusCode, body } = await request(url, {
      dispatcher: this.#dispatcher,
      method,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: json && JSON.stringify(json),
    });
    const text = await body.text();
    if (statusCode >= 300) throw new Refusal(statusCode, text);
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }

  #post(target: Target, method: string, params: object): Promise<Dispatcher.ResponseData> {
    return this.#postJson(target, { jsonrpc: '2.0', id: 1, method, params });
  }

  #postJson({ url, token }: Target, body: object): Promise<Dispatcher.ResponseData> {
    return request(url, {
      dispatcher: this.#dispatcher,
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, ...postHeaders },
      body: JSON.stringify(body),
    });
  }
}

function resultOf<Result>(status: number, text: string): Result {
  const result = status === 200 ? JSON.parse(text).result : undefined;
  if (result === undefined) throw new Refusal(status, text);
  return result;
}

async function readEvents(response: Dispatcher.ResponseData, onData: (data: string) => void): Promise<void> {
  const { statusCode, headers, body } = response;
  if (!headers['content-type']?.includes('text/event-stream')) throw new Refusal(statusCode, await body.text());
  const decoder = new TextDecoder();
  const parser = createParser({ onEvent: ({ data }) => onData(data) });
  for await (const chunk of body) parser.feed(decoder.decode(chunk, { stream: true }));
}

export function userMessage(messageId: string, text: string, more: object = {}): object {
  return { messageId, role: 'ROLE_USER', parts: [{ text }], ...more };
}
