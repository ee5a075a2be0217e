import { randomUUID } from 'node:crypto';
import type { EventSourceMessage } from 'eventsource-parser';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { AnyInput, InputArgument, Reply, Role, Route, TaskEvent, Tenant, UsageQuery } from './api.ts';
import { CliError, messageOf } from './exit.ts';

/** What a token is to say. */
export interface Grant {
  subject: string;
  role: Role;
  partitions?: string[];
  agents?: string[];
  mayApprove?: boolean;
  expiresInSeconds?: number | 'never';
}

/** Which gateway to talk to, and as whom. */
export interface Target {
  url: string;
  /** Such as `a2a#acme`. */
  partition: string;
  /** A token or an API key. A function is asked before each request. */
  token: string | (() => Promise<string>);
  /** Present when the gateway's secret is at hand. `check` tries another tenant's token with it. */
  sign?(grant: Grant): Promise<string>;
}

/** @internal */
export interface RequestOptions {
  method?: string;
  /** Sent as JSON, unless it is a form or a blob. */
  body?: object;
  headers?: Record<string, string>;
  /** Replaces the target's token. Null sends none. */
  token?: string | null;
  /** Default: 40 seconds. */
  signal?: AbortSignal;
}

export interface RpcReply<T> {
  result?: T;
  error?: { code: number; message: string };
}

const requestTimeoutMs = 40_000;
const importTimeoutMs = 300_000;
const kinds: Readonly<Record<number, CliError['kind']>> = {
  ...{ 400: 'usage', 401: 'refused', 403: 'refused', 404: 'notFound' },
  ...{ 429: 'unavailable', 502: 'unavailable', 503: 'unavailable', 504: 'unavailable' },
};

/** A path whose inserted values are each one segment. */
export function path(literals: TemplateStringsArray, ...values: string[]): string {
  const unusable = values.find((value) => /^\.{0,2}$/.test(value));
  if (unusable !== undefined) throw new CliError('usage', `"${unusable}" cannot be an id.`);
  return String.raw({ raw: literals }, ...values.map(encodeURIComponent));
}

/** A file to send with a message. */
export interface Attachment {
  filename: string;
  mediaType: string;
  bytes: Uint8Array;
}

export interface MessageOptions {
  contextId?: string;
  taskId?: string;
  files?: readonly Attachment[];
}

export function userMessage(text: string, { files = [], ...ids }: MessageOptions = {}): object {
  const attached = files.map(({ filename, mediaType, bytes }) => ({
    filename,
    mediaType,
    raw: Buffer.from(bytes).toString('base64'),
  }));
  const parts = text === '' && attached.length > 0 ? attached : [{ text }, ...attached];
  return { messageId: randomUUID(), role: 'ROLE_USER', parts, ...ids };
}

function searchOf(query: object): string {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined));
  return search.size > 0 ? `?${search}` : '';
}

function withPassphrase(passphrase: string): Record<string, string> {
  return { 'x-passphrase': encodeURIComponent(passphrase) };
}

async function refusalOf(response: Response): Promise<CliError> {
  const body = (await response.json().catch(() => null)) as { detail?: string; error?: { message?: string } } | null;
  const location = response.headers.get('location');
  const reason = body?.detail ?? body?.error?.message ?? (location ? `Redirected to ${location}` : response.statusText);
  const advice = /may not use the partition/.test(reason) ? ' Name one of theirs with --partition.' : '';
  const message = `${reason}${advice} (HTTP ${response.status})`;
  return new CliError(kinds[response.status] ?? 'failed', message, response.status);
}

/**
 * Speaks the gateway's public HTTP API. Whatever is not a success becomes a `CliError`.
 *
 * @example
 * const client = new GatewayClient({ url: 'http://127.0.0.1:8765', partition: 'a2a#default', token });
 * const { approvals } = await client.api('GET approvals');
 */
export class GatewayClient {
  /** @internal */
  readonly target: Target & { endpoint: string; part: string };

  constructor(target: Target) {
    const [, endpoint, part] = /^([^#]+)#(.+)$/.exec(target.partition) ?? [];
    if (!endpoint || !part) throw new CliError('usage', 'A partition is written {endpoint}#{part}, such as a2a#acme.');
    this.target = { ...target, url: target.url.replace(/\/+$/, ''), endpoint, part };
  }

  /** @internal */
  apiPath(route: string): string {
    return `${path`/${this.target.endpoint}/${this.target.part}/api`}${route}`;
  }

  /** @internal */
  agentPath(agentId: string): string {
    return path`/${this.target.endpoint}/${this.target.part}/agents/${agentId}/`;
  }

  async #request(route: string, options: RequestOptions): Promise<Response> {
    const { body, method = body ? 'POST' : 'GET', signal = AbortSignal.timeout(requestTimeoutMs) } = options;
    const given = options.token === undefined ? this.target.token : options.token;
    const token = typeof given === 'function' ? await given() : given;
    const isRaw = body instanceof URLSearchParams || body instanceof Blob;
    const headers = {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(body && !isRaw && { 'content-type': 'application/json' }),
      ...options.headers,
    };
    const init = { method, headers, signal, body: isRaw ? body : JSON.stringify(body), redirect: 'manual' } as const;
    const response = await fetch(this.target.url + route, init).catch((error: Error) => {
      const reason = messageOf(error.cause ?? error);
      const advice = 'Start it with "a2a-gateway serve", or name another with --url.';
      throw new CliError('unavailable', `No gateway answered at ${this.target.url} (${reason}). ${advice}`);
    });
    if (!response.ok) throw await refusalOf(response);
    return response;
  }

  /** @internal */
  async json<T>(route: string, options: RequestOptions = {}): Promise<T> {
    const response = await this.#request(route, options);
    if (response.status === 204) return undefined as T;
    return (await response.json().catch(() => {
      throw new CliError('failed', `${this.target.url}${route} did not answer with JSON. Is this an a2a-gateway?`);
    })) as T;
  }

  /** The usage report as CSV, with its byte order mark. */
  async usageCsv(query: UsageQuery = {}): Promise<string> {
    const response = await this.#request(this.apiPath(`/usage${searchOf({ ...query, format: 'csv' })}`), {});
    return new TextDecoder('utf-8', { ignoreBOM: true }).decode(await response.arrayBuffer());
  }

  /** Calls the operator API of the target's partition, as in `api('GET tasks/{id}', { id })`. */
  async api<R extends Route>(route: R, ...[input]: InputArgument<R>): Promise<Reply<R>> {
    const { id = '', query = {}, body, etag } = (input ?? {}) as AnyInput;
    const headers = etag === undefined ? undefined : { [etag === null ? 'If-None-Match' : 'If-Match']: etag ?? '*' };
    const [method, template = ''] = route.split(' ');
    const address = `/${template.replace('{id}', () => path`${id}`)}${searchOf(query)}`;
    return this.json(this.apiPath(address), { method, headers, body });
  }

  /** A suspended tenant's export file, as it is read. It is whole if its last line has the type `end`. */
  async exportTenant(id: string, passphrase: string): Promise<AsyncIterable<Uint8Array>> {
    const options = { method: 'POST', headers: withPassphrase(passphrase), signal: new AbortController().signal };
    return (await this.#request(this.apiPath(path`/tenants/${id}/export`), options)).body as AsyncIterable<Uint8Array>;
  }

  /** Sends an export file's first line and a stretch of the others. With `more`, another stretch follows. */
  importTenant(id: string, passphrase: string, lines: Blob, { more = false } = {}): Promise<Tenant> {
    return this.json(this.apiPath(path`/tenants/${id}/import`) + (more ? '?more=true' : ''), {
      body: lines,
      headers: { ...withPassphrase(passphrase), 'content-type': 'application/x-ndjson' },
      signal: AbortSignal.timeout(importTimeoutMs),
    });
  }

  /** A task's snapshot, and then its events until it ends, the connection does, or you leave the loop. */
  async *taskEvents(id: string): AsyncGenerator<TaskEvent, void> {
    const left = new AbortController();
    try {
      const events = await this.events(this.apiPath(path`/tasks/${id}/events`), { signal: left.signal });
      for await (const { event, data } of events) yield { event, data: JSON.parse(data) } as TaskEvent;
    } finally {
      left.abort();
    }
  }

  /** @internal */
  async events(
    route: string,
    options: RequestOptions & { signal: AbortSignal },
  ): Promise<AsyncIterable<EventSourceMessage>> {
    const response = await this.#request(route, options);
    if (!response.body || !response.headers.get('content-type')?.startsWith('text/event-stream')) {
      throw new CliError('failed', `Expected an event stream, but got: ${(await response.text()).slice(0, 300)}`);
    }
    return response.body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  }

  /** Calls an A2A 1.0 method at the agent's standard address. @internal */
  async rpc<T>(agentId: string, method: string, params: object, options?: RequestOptions): Promise<T> {
    const body = { jsonrpc: '2.0', id: 1, method, params };
    const { result, error } = await this.json<RpcReply<T>>(this.agentPath(agentId), { ...options, body });
    if (result !== undefined) return result;
    throw new CliError(error?.code === -32001 ? 'notFound' : 'failed', error?.message ?? `${method} gave no result.`);
  }

  /** Starts a task, or answers its question, and returns its id without waiting for the agent. */
  async send(agentId: string, text: string, options?: MessageOptions): Promise<string> {
    const params = { message: userMessage(text, options), configuration: { returnImmediately: true } };
    return (await this.rpc<{ task: { id: string } }>(agentId, 'SendMessage', params)).task.id;
  }
}
