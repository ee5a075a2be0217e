import { HandlerError, type Turn } from '@a2a-gateway/handler';
import { parseRetryAfter } from '@a2a-gateway/handler/http';
import type { A2AConfig } from './config.ts';

const maxResponseBytes = 16 * 1024 * 1024;

/** Where a call comes from, as its headers say. */
export type Origin = Pick<Turn<unknown>, 'traceparent' | 'delegation'>;

/**
 * The SDK client's `fetch`: it adds the token, follows no redirect, and turns HTTP faults into readable errors.
 * Their `notStarted` is about one request, so only those of the start may leave the handler as they are.
 */
export function createGuardedFetch(config: A2AConfig, { traceparent, delegation }: Origin): typeof fetch {
  const { a2a_remote_token: token, a2a_remote_token_header: tokenHeader } = config;
  const chain = new URLSearchParams(delegation);
  if (config.a2a_remote_hide_caller) chain.delete('caller');

  return async (url, init) => {
    const headers = new Headers(init?.headers);
    if (token) headers.set(tokenHeader ?? 'authorization', tokenHeader ? token : `Bearer ${token}`);
    if (traceparent) headers.set('traceparent', traceparent);
    if (delegation) headers.set('x-delegation', chain.toString());
    const response = await fetch(url, { ...init, headers, redirect: 'manual' }).catch((error: unknown) => {
      throw connectionError(error);
    });
    const refusal = refusalOf(response, Boolean(token));
    if (refusal) {
      await response.body?.cancel();
      throw refusal;
    }
    return response.body ? new Response(guardBody(response, response.body), response) : response;
  };
}

function connectionError(error: unknown): HandlerError {
  // Only the code is shown, because Node's messages hold internal addresses.
  const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
  const code = cause?.code ?? 'the connection failed';
  return new HandlerError(`Cannot reach the remote agent (${code}). Check that it is running, and a2a_remote_url.`, {
    code: 'unreachable',
    notStarted: neverConnected(cause),
  });
}

function neverConnected(cause: NodeJS.ErrnoException | undefined): boolean {
  // A host with several addresses fails with one error for each.
  if (cause instanceof AggregateError) return cause.errors.every(neverConnected);
  return cause?.syscall === 'connect' || cause?.syscall === 'getaddrinfo' || cause?.code === 'UND_ERR_CONNECT_TIMEOUT';
}

/** For a call that comes before the message is sent: whatever the outage, no task has started. */
export function rethrowUnsent(error: unknown): never {
  if (!HandlerError.is(error) || error.code !== 'unreachable') throw error;
  throw new HandlerError(error.message, { code: 'unreachable', notStarted: true, retryAfterMs: error.retryAfterMs });
}

function refusalOf({ status, headers }: Response, hasToken: boolean): HandlerError | undefined {
  const answered = `The remote agent answered HTTP ${status}.`;
  if (status === 401 || status === 403) {
    return new HandlerError(`${answered} ${hasToken ? 'Check' : 'Set'} a2a_remote_token.`, { code: 'unauthorized' });
  }
  if (status >= 300 && status < 400) {
    // Following it would hand the token and the prompt to an address that no admin chose.
    return new HandlerError(`${answered} Redirects are not followed: set a2a_remote_url to its final address.`);
  }
  const retryAfterMs = parseRetryAfter(headers.get('retry-after'));
  if (status === 429) return new HandlerError(answered, { code: 'busy', retryAfterMs: retryAfterMs || undefined });
  if (status === 503 && retryAfterMs !== undefined) {
    return new HandlerError(answered, { code: 'unreachable', notStarted: true, retryAfterMs });
  }
  return status >= 502 && status <= 504 ? new HandlerError(answered, { code: 'unreachable' }) : undefined;
}

function guardBody({ headers }: Response, body: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  // The SDK limits each event of a stream.
  let allowed = headers.get('content-type')?.startsWith('text/event-stream') ? Infinity : maxResponseBytes;
  const reader = body.getReader();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await reader.read().catch((error: unknown) => {
        throw connectionError(error);
      });
      if (done) return controller.close();
      allowed -= value.length;
      if (allowed >= 0) return controller.enqueue(value);
      await reader.cancel();
      throw new HandlerError(`The remote agent sent a response of more than ${maxResponseBytes} bytes.`);
    },
    cancel: (reason) => reader.cancel(reason),
  });
}
