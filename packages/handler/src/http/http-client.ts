import type { Dispatcher } from 'undici';
import { HandlerError } from '../handler-error.ts';
import { type Backend, connectionError } from './backend.ts';
import { type BackendResponse, wrapResponse } from './backend-response.ts';
import { Exchange } from './exchange.ts';
import { parseRetryAfter } from './retry-after.ts';

/** One call to a backend. */
export interface BackendRequest {
  /** Defaults to POST with a body, and GET without. */
  method?: Dispatcher.HttpMethod;
  /** Appended to the backend's address; it may end in a query. Encode ids with `encodeURIComponent`. */
  path?: string;
  /** Sent as JSON. */
  body?: unknown;
  headers?: Readonly<Record<string, string>>;
  /** Aborting it makes the call, or the reading of its response, throw the signal's reason. */
  signal?: AbortSignal;
  traceparent?: string;
  /** The turn's, sent as `X-Delegation`. */
  delegation?: string;
  /** How long to wait for the response to begin, and then for `json()`. Defaults to 30 seconds. */
  timeoutMs?: number;
  /**
   * Set it on the request that starts a run, if nothing before it has acted. A failure to connect, and a 503 with
   * `Retry-After`, are then thrown as `notStarted`, so that the task can wait for the backend.
   */
  startsRun?: boolean;
}

/** A pool of connections to any number of backends. */
export interface HttpClient {
  /**
   * Sends one request, never twice. Throws `unreachable` for a failed connection or a redirect, and
   * `unauthorized` for 401 and 403. Other statuses are returned; read or discard every response.
   */
  send(backend: Backend, request: BackendRequest): Promise<BackendResponse>;
  /** Ends every connection, open streams included. */
  close(): Promise<void>;
}

/** Settings for `createHttpClient`. */
export interface HttpClientOptions {
  /** The most characters in one event, and the most bytes in one JSON response. Defaults to 16 Mi. */
  maxEventSize?: number;
}

/**
 * Creates the client that a handler keeps for its lifetime.
 *
 * @example
 * const http = createHttpClient();
 * const backend = { name: 'The model', url, urlSetting: 'chat_url', keySetting: 'chat_key' };
 * const response = await http.send(backend, { path: '/models' });
 * if (!response.ok) throw await response.error();
 * const models = await response.json();
 */
export function createHttpClient({ maxEventSize = 16 * 1024 * 1024 }: HttpClientOptions = {}): HttpClient {
  let dispatcher: Promise<Dispatcher> | undefined;

  /** undici is slow to load, so start-up does not wait for it. */
  function connections(): Promise<Dispatcher> {
    // Streams have their own silence timeout, which a pause suspends.
    dispatcher ??= import('undici').then(({ Agent }) => new Agent({ bodyTimeout: 0 }));
    return dispatcher;
  }

  return {
    async send(
      backend,
      { method, path = '', body, headers, signal, traceparent, delegation, timeoutMs = 30_000, startsRun },
    ) {
      const { origin, pathname, search } = urlOf(backend, path);
      const request = {
        origin,
        path: pathname + search,
        method: method ?? (body === undefined ? 'GET' : 'POST'),
        body: body === undefined ? undefined : JSON.stringify(body),
        headers: {
          'content-type': body === undefined ? undefined : 'application/json',
          traceparent,
          'x-delegation': delegation,
          ...headers,
          ...keyHeaderOf(backend),
        },
        headersTimeout: timeoutMs,
      };
      const pool = await connections();
      signal?.throwIfAborted();
      const exchange = new Exchange(signal);
      pool.dispatch(request, exchange);
      const head = await exchange.head().catch((error: unknown) => {
        throw connectionError(backend, error, signal, startsRun && !exchange.mayHaveArrived);
      });
      const response = wrapResponse(backend, head, exchange, { signal, timeoutMs, maxEventSize });
      const refusal = refusalOf(backend, response.status) ?? (startsRun ? absenceOf(backend, response) : undefined);
      if (!refusal) return response;
      await response.discard();
      throw refusal;
    },
    close: async () => (await connections()).destroy(),
  };
}

function urlOf({ url, urlSetting }: Backend, path: string): URL {
  const base = URL.parse(url);
  if (base?.protocol !== 'http:' && base?.protocol !== 'https:') {
    throw new HandlerError(`Set ${urlSetting} to an address that starts with http:// or https://.`, {
      code: 'unreachable',
    });
  }
  const target = new URL(base.origin + (path ? base.pathname.replace(/\/$/, '') + path : base.pathname));
  if (base.search) for (const [name, value] of base.searchParams) target.searchParams.append(name, value);
  return target;
}

function keyHeaderOf({ key, keyHeader, keySetting }: Backend): Record<string, string> {
  if (!key) return {};
  if (/[^ -~]/.test(key)) {
    throw new HandlerError(`${keySetting} has a line break or another character that is not plain ASCII. Remove it.`, {
      code: 'unauthorized',
    });
  }
  return keyHeader ? { [keyHeader]: key } : { authorization: `Bearer ${key}` };
}

function refusalOf({ name, key, keySetting, urlSetting }: Backend, status: number): HandlerError | undefined {
  if (status === 401 || status === 403) {
    const message = key
      ? `${name} refused the key (HTTP ${status}). Check ${keySetting}.`
      : `${name} needs a key (HTTP ${status}). Set ${keySetting}.`;
    return new HandlerError(message, { code: 'unauthorized' });
  }
  if (status >= 300 && status < 400) {
    // Following it would hand the key and the prompt to an address that no admin chose.
    return new HandlerError(
      `${name} answered with a redirect (HTTP ${status}). Set ${urlSetting} to its final address.`,
      {
        code: 'unreachable',
      },
    );
  }
  return undefined;
}

/** A bare 503 may come from a proxy that had already passed the request on. */
function absenceOf({ name }: Backend, { status, headers }: BackendResponse): HandlerError | undefined {
  const retryAfterMs = status === 503 ? parseRetryAfter(headers['retry-after']) : undefined;
  if (retryAfterMs === undefined) return undefined;
  return new HandlerError(`${name} is not taking tasks for now (HTTP 503). Try again later.`, {
    code: 'unreachable',
    notStarted: true,
    retryAfterMs,
  });
}
