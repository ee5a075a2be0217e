import { HandlerError } from '../handler-error.ts';
import { type Backend, connectionError } from './backend.ts';
import { type EventStream, type EventStreamOptions, readEvents } from './event-stream.ts';
import type { Exchange, ResponseHead } from './exchange.ts';

const maxErrorBytes = 64 * 1024;
const maxDetailLength = 300;

/** A backend's response. Call exactly one of `json`, `events`, `error` and `discard`. */
export interface BackendResponse {
  status: number;
  /** Whether the status is 2xx. */
  ok: boolean;
  /** By lower-case name. */
  headers: Readonly<Record<string, string | string[] | undefined>>;
  /** Parses the body, which is unverified input. Throws if it is not JSON or is over `maxBytes` (the client's `maxEventSize`). */
  json(options?: { maxBytes?: number }): Promise<unknown>;
  /** Reads the body as server-sent events. */
  events(options: EventStreamOptions): EventStream;
  /**
   * Describes an unwanted status, with the backend's own message if it sent one as JSON. The code is `unreachable`
   * for 404 and 405, else `failed`; never `busy`, since only the handler knows whether anything started.
   */
  error(): Promise<HandlerError>;
  /** Frees the connection without using the body. */
  discard(): Promise<void>;
}

export function wrapResponse(
  backend: Backend,
  { status, headers }: ResponseHead,
  body: Exchange,
  { signal, timeoutMs, maxEventSize }: { signal: AbortSignal | undefined; timeoutMs: number; maxEventSize: number },
): BackendResponse {
  async function read(maxBytes: number): Promise<string> {
    const chunks: Buffer[] = [];
    let size = 0;
    const timer = setTimeout(
      () => body.destroy(Object.assign(new Error('Body timeout'), { code: 'UND_ERR_BODY_TIMEOUT' })),
      timeoutMs,
    );
    try {
      for (let chunk = await body.read(); chunk; chunk = await body.read()) {
        size += chunk.length;
        if (size > maxBytes) break;
        chunks.push(chunk);
      }
    } catch (error) {
      throw connectionError(backend, error, signal);
    } finally {
      body.destroy();
      clearTimeout(timer);
    }
    if (size > maxBytes) throw new HandlerError(`${backend.name} sent a response of more than ${maxBytes} bytes.`);
    return Buffer.concat(chunks)
      .toString()
      .replace(/^\uFEFF/, '');
  }

  async function json({ maxBytes = maxEventSize } = {}): Promise<unknown> {
    const text = await read(maxBytes);
    try {
      return JSON.parse(text);
    } catch {
      // No cause: the parser's message quotes the body.
      throw new HandlerError(`${backend.name} did not answer with JSON. Check ${backend.urlSetting}.`, {
        code: 'unreachable',
      });
    }
  }

  return {
    status,
    ok: status >= 200 && status < 300,
    headers,
    json,
    events: (options) =>
      readEvents(backend, body, signal, { ...options, maxEventSize: options.maxEventSize ?? maxEventSize }),
    async error() {
      const detail = detailOf(await json({ maxBytes: maxErrorBytes }).catch(() => undefined), backend.key);
      const message = `${backend.name} answered HTTP ${status}${detail ? ` (${detail})` : ''}.`;
      return status === 404 || status === 405
        ? new HandlerError(`${message} Check ${backend.urlSetting}.`, { code: 'unreachable' })
        : new HandlerError(message);
    },
    async discard() {
      await read(maxErrorBytes).catch(() => undefined);
    },
  };
}

/** Finds the message in the error bodies of OpenAI-style, FastAPI and Express servers. */
function detailOf(body: unknown, key: string | undefined): string | undefined {
  const { error, detail, message } = (body ?? {}) as {
    error?: { message?: unknown };
    detail?: unknown;
    message?: unknown;
  };
  const text = [error?.message, detail, message, error].find((value) => typeof value === 'string');
  return (key ? text?.replaceAll(key, '[key]') : text)?.slice(0, maxDetailLength);
}
