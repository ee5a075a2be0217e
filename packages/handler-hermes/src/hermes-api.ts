import { HandlerError, type Turn } from '@a2a-gateway/handler';
import {
  type Backend,
  type BackendEvents,
  type BackendRequest,
  type BackendResponse,
  type HttpClient,
  parseRetryAfter,
} from '@a2a-gateway/handler/http';
import type { HermesConfig } from './config.ts';
import { type Fields, fieldsOf, stringOf } from './fields.ts';

const maxDetailLength = 1000;
const capabilitiesTimeoutMs = 5000;

/** The calls to one Hermes. None is retried here. */
export class HermesApi {
  readonly #http: HttpClient;
  readonly #config: HermesConfig;
  readonly #backend: Backend;
  readonly #origin: Pick<Turn<HermesConfig>, 'traceparent' | 'delegation'>;

  constructor(
    http: HttpClient,
    { config, traceparent, delegation }: Pick<Turn<HermesConfig>, 'config' | 'traceparent' | 'delegation'>,
  ) {
    this.#http = http;
    this.#config = config;
    this.#origin = { traceparent, delegation };
    this.#backend = {
      name: 'Hermes',
      // Hermes documents its address for OpenAI clients, with this ending.
      url: config.hermes_api_url.replace(/\/v1\/?$/, ''),
      urlSetting: 'hermes_api_url',
      key: config.hermes_api_key,
      keySetting: 'hermes_api_key',
    };
  }

  /** The first call needs no key, which tells a wrong address from a wrong key. */
  async checkHealth(): Promise<void> {
    const health = await this.#http
      .send({ ...this.#backend, key: undefined }, { path: '/health' })
      .then(readFields, (error: unknown) => {
        if (!HandlerError.is(error) || error.code !== 'unauthorized') throw error;
        // A proxy in front may want the key for every route.
        return this.#send({ path: '/health' }).then(readFields);
      });
    if (health.platform !== 'hermes-agent') throw notHermes();
    await readFields(await this.#send({ path: '/v1/models' }));
  }

  /** The `features` that Hermes lists: none, behind a proxy that does not pass this route. */
  async capabilities(): Promise<Fields> {
    try {
      const response = await this.#send({ path: '/v1/capabilities', timeoutMs: capabilitiesTimeoutMs });
      if (response.status !== 404) return fieldsOf((await readFields(response)).features);
      await response.discard();
    } catch (error) {
      if (!HandlerError.is(error) || error.code !== 'unauthorized') throw error;
    }
    return {};
  }

  /** Takes no signal: hanging up here would leave a run whose id nobody knows, which nobody could stop. */
  async createRun(body: object, { id, conversationKey }: Turn<HermesConfig>): Promise<string> {
    const request = { path: '/v1/runs', body, headers: { 'idempotency-key': id } };
    const { run_id } = await readFields(await this.#start(request, conversationKey));
    if (typeof run_id !== 'string') throw notHermes();
    return run_id;
  }

  async startChat(body: object, conversationKey: string, signal: AbortSignal): Promise<BackendEvents> {
    return this.#eventsOf(await this.#start({ path: '/v1/chat/completions', body, signal }, conversationKey));
  }

  /** Nothing, if Hermes has no events to give for this run. */
  async openEvents(
    runId: string,
    afterSeq: number | undefined,
    signal: AbortSignal,
  ): Promise<BackendEvents | undefined> {
    const headers = afterSeq === undefined ? undefined : { 'last-event-id': String(afterSeq) };
    const response = await this.#send({ path: runPath(runId, '/events'), headers, signal });
    if (response.ok) return this.#eventsOf(response);
    await response.discard();
    return undefined;
  }

  /** Nothing, if Hermes does not know the run. `read_at` is added: the response's time in whole seconds, or NaN. */
  async getRun(runId: string, signal?: AbortSignal): Promise<Fields | undefined> {
    const response = await this.#send({ path: runPath(runId), signal });
    if (response.ok) return { ...(await readFields(response)), read_at: Date.parse(`${response.headers.date}`) / 1000 };
    const { message } = await response.error();
    // Any other status is a proxy's or a restart's, and may pass.
    if (response.status !== 404) throw new HandlerError(message, { code: 'unreachable' });
    return undefined;
  }

  /** Approves the oldest request for this one time. False if none was waiting. */
  approveOldest(runId: string): Promise<boolean> {
    return this.#act(runPath(runId, '/approval'), { choice: 'once' });
  }

  /** False if no request was waiting. */
  denyAll(runId: string): Promise<boolean> {
    return this.#act(runPath(runId, '/approval'), { choice: 'deny', all: true });
  }

  /** Answers one request, for this one time. False if it no longer waits. */
  decide(runId: string, requestId: string, approved: boolean): Promise<boolean> {
    return this.#act(runPath(runId, '/approval'), { choice: approved ? 'once' : 'deny', request_id: requestId });
  }

  async stop(runId: string): Promise<void> {
    await this.#act(runPath(runId, '/stop'), {});
  }

  /** The error for a run that Hermes reports as failed. */
  failure(error: unknown, suffix = ''): HandlerError {
    const detail = stringOf(error) ?? stringOf(fieldsOf(error).message) ?? 'it gave no reason';
    return new HandlerError(`Hermes failed: ${this.quote(detail)}${suffix}`);
  }

  /** Makes Hermes' words fit for an error: short, and without the key. */
  quote(text: string): string {
    const { key } = this.#backend;
    return (key ? text.replaceAll(key, '[key]') : text).slice(0, maxDetailLength);
  }

  #send(request: BackendRequest): Promise<BackendResponse> {
    return this.#http.send(this.#backend, { ...request, ...this.#origin });
  }

  async #start(request: BackendRequest, conversationKey: string): Promise<BackendResponse> {
    // The header scopes Hermes' external memory providers.
    const headers = { ...request.headers, 'x-hermes-session-key': conversationKey };
    const response = await this.#send({ ...request, headers, startsRun: true });
    if (response.ok) return response;
    const error = await response.error();
    if (response.status === 429) {
      const retryAfterMs = parseRetryAfter(response.headers['retry-after']) || 1000;
      throw new HandlerError('Hermes is running as many tasks as it allows.', { code: 'busy', retryAfterMs });
    }
    if (response.status === 413) {
      throw new HandlerError('The message and its history are too large for Hermes, which takes 10 MB. Send less.', {
        code: 'rejected',
      });
    }
    throw error;
  }

  /** False if the run is gone, or is not in a state to take the action. */
  async #act(path: string, body: object): Promise<boolean> {
    const response = await this.#send({ path, body });
    if (!response.ok && response.status !== 404 && response.status !== 409) throw await response.error();
    await response.discard();
    return response.ok;
  }

  async #eventsOf(response: BackendResponse): Promise<BackendEvents> {
    if (!response.headers['content-type']?.includes('text/event-stream')) {
      await response.discard();
      throw notHermes();
    }
    return response.events({ silenceMs: this.#config.hermes_timeout * 1000, silenceSetting: 'hermes_timeout' });
  }
}

export function isUnreachable(error: unknown): error is HandlerError {
  return HandlerError.is(error) && error.code === 'unreachable';
}

function runPath(runId: string, action = ''): string {
  return `/v1/runs/${encodeURIComponent(runId)}${action}`;
}

async function readFields(response: BackendResponse): Promise<Fields> {
  if (!response.ok) throw await response.error();
  return fieldsOf(await response.json());
}

function notHermes(): HandlerError {
  return new HandlerError("The server that answered is not Hermes' API server. Check hermes_api_url.", {
    code: 'unreachable',
  });
}
