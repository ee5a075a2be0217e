import { type IncomingMessage, request } from 'node:http';
import type { HttpEvent } from './events.ts';

/** These describe one connection, or a body that Lambda has since repacked. */
const connectionHeaders = ['connection', 'keep-alive', 'transfer-encoding', 'content-length', 'expect', 'upgrade'];

export function endToEndHeaders(headers: Record<string, string | string[] | undefined>): Record<string, string> {
  const entries = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), [value].flat().join(', ')]);
  return Object.fromEntries(entries.filter(([name = '']) => !connectionHeaders.includes(name)));
}

function targetOf({
  rawPath,
  rawQueryString,
  path = '/',
  multiValueQueryStringParameters,
  requestContext,
}: HttpEvent): string {
  const url = new URL('http://localhost');
  // Format 2.0 keeps a named stage in the path.
  const stage = `/${requestContext.stage}`;
  url.pathname = rawPath?.startsWith(`${stage}/`) ? rawPath.slice(stage.length) : (rawPath ?? path);
  url.search = rawQueryString ?? '';
  if (rawQueryString === undefined) {
    for (const [name, values] of Object.entries(multiValueQueryStringParameters ?? {}))
      for (const value of values) url.searchParams.append(name, value);
  }
  return url.pathname + url.search;
}

function headersOf({ headers, requestContext }: HttpEvent): Record<string, string> {
  const { 'x-forwarded-host': _claimed, ...given } = endToEndHeaders(headers ?? {});
  const source = (requestContext.http ?? requestContext.identity)?.sourceIp ?? '';
  // The last address counts, and only Lambda's word for it can be trusted.
  const earlier = given['x-forwarded-for']?.split(/\s*,\s*/).filter((address) => address !== source) ?? [];
  return { ...given, 'x-forwarded-for': [...earlier, source].join(', '), 'x-forwarded-proto': 'https' };
}

/** Sends the event to the app as a request, on a new connection: a kept one might not survive a freeze. */
export function forward(event: HttpEvent, port: number, signal: AbortSignal): Promise<IncomingMessage> {
  const method = event.requestContext.http?.method ?? event.httpMethod;
  const body = Buffer.from(event.body ?? '', event.isBase64Encoded ? 'base64' : 'utf8');
  const headers = { ...headersOf(event), 'content-length': body.length };
  return new Promise((resolve, reject) => {
    request({ host: '127.0.0.1', port, method, path: targetOf(event), headers, signal, agent: false }, resolve)
      .on('error', reject)
      .end(body);
  });
}
