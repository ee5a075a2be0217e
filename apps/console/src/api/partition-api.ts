import type { AnyInput, InputArgument, Reply, Route } from '@a2a-gateway/cli/api';
import type { Credentials } from './credentials.ts';
import { ApiError, hasStatus, request, unanswered } from './http.ts';

export interface Attachment {
  filename: string;
  mediaType: string;
  /** Base64. */
  raw: string;
}

export interface OutgoingMessage {
  messageId: string;
  text: string;
  files: Attachment[];
  contextId?: string;
  taskId?: string;
}

/** A template tag that escapes each value as one piece of a URL. */
export function path(literals: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(literals, ...values.map(encodeURIComponent));
}

/** The operator API and the agents of one partition, with one sign-in. */
export class PartitionApi {
  readonly #base: string;
  readonly #credentials: Credentials;
  readonly #onExpired: () => void;

  constructor(partition: string, credentials: Credentials, onExpired: () => void) {
    this.#base = partition.split('#').map(encodeURIComponent).join('/');
    this.#credentials = credentials;
    this.#onExpired = onExpired;
  }

  async call<R extends Route>(route: R, ...[input]: InputArgument<R>): Promise<Reply<R>> {
    const { id = '', query = {}, body, etag } = (input ?? {}) as AnyInput;
    const headers = etag === undefined ? undefined : { [etag === null ? 'If-None-Match' : 'If-Match']: etag ?? '*' };
    const [method, template = ''] = route.split(' ');
    const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
    const address = `api/${template.replace('{id}', () => path`${id}`)}${search.size > 0 ? `?${search}` : ''}`;
    const response = await this.#request(address, { method, headers, body: JSON.stringify(body) });
    return response.status === 204 ? undefined : response.json().catch(unanswered);
  }

  async download(route: string): Promise<Blob> {
    return (await this.#request(`api/${route}`, {})).blob().catch(unanswered);
  }

  openStream(route: string, signal: AbortSignal): Promise<Response> {
    return this.#request(`api/${route}`, { signal });
  }

  /** A2A 1.0 `SendMessage`. It returns once the task is stored. */
  async sendMessage(
    agentId: string,
    { text, files, ...ids }: OutgoingMessage,
  ): Promise<{ id: string; contextId: string }> {
    const message = { ...ids, role: 'ROLE_USER', parts: [...(text.trim() ? [{ text }] : []), ...files] };
    const params = { message, configuration: { returnImmediately: true } };
    const response = await this.#request(path`agents/${agentId}/`, {
      method: 'POST',
      headers: { 'A2A-Version': '1.0' },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendMessage', params }),
    });
    const { result, error } = await response.json().catch(unanswered);
    // After an internal error, the message may have been stored.
    if (error) throw new ApiError(error.code === -32_603 ? 503 : 400, error.message);
    return result.task;
  }

  async #request(route: string, init: RequestInit): Promise<Response> {
    const headers = { ...init.headers, 'Content-Type': 'application/json' };
    try {
      return await this.#credentials.use((token) =>
        request(`${this.#base}/${route}`, { ...init, headers: { ...headers, Authorization: `Bearer ${token}` } }),
      );
    } catch (error) {
      if (hasStatus(error, 401)) this.#onExpired();
      throw error;
    }
  }
}
