import type { ServerResponse } from 'node:http';
import { describeError } from '../log-fields.ts';
import type { Logger } from '../logger.ts';
import { HttpError, isHttpError } from './http-error.ts';

export function sendJson(
  response: ServerResponse,
  status: number,
  body: unknown,
  headers: Readonly<Record<string, string>> = {},
): void {
  const text = JSON.stringify(body);
  response.writeHead(status, {
    ...headers,
    'Content-Type': 'application/json',
    'Content-Length': Buffer.byteLength(text),
  });
  response.end(text);
}

/** Only an `HttpError` speaks to the caller; anything else is logged and becomes a plain 500. */
export function sendError(
  response: ServerResponse,
  error: unknown,
  logger: Logger,
  extras: { fields?(error: HttpError): object; headers?(error: HttpError): Record<string, string> | undefined } = {},
): void {
  if (!isHttpError(error)) logger.error({ error: describeError(error) }, 'request failed');
  if (response.writableEnded) return;
  if (response.headersSent) {
    // A clean end would pass half an answer off as whole.
    response.destroy();
    return;
  }
  const refusal = isHttpError(error) ? error : new HttpError(500, 'Internal server error');
  const headers = { ...refusal.headers, ...extras.headers?.(refusal) };
  sendJson(response, refusal.status, { ...extras.fields?.(refusal), detail: refusal.message }, headers);
}
