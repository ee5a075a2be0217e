import { type IncomingMessage, request } from 'node:http';
import type { HttpEvent } from './events.ts';

/** These describe one connection, or a body that Lambda has since repacked. */
const connectionHeaders = ['connection', 'keep-alive', 'transfer-encoding', 'content-length', 'expect', 'upgrade'];

export function endToEndHeaders(headers: Record<string, string | string[] | undefined>): Record<string, string> {
  const entries = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), [value].flat().join(', ')]);
  return Object.fromEntries(entries.filter(([name = '']) => !connectionHeaders.includes(name)));
}

function queryOf({ queryStringParameters, multiValueQueryStringParameters, requestContext }: HttpEvent): string {
  const pairs = Object.entries(multiValueQueryStringParameters ?? queryStringParameters ?? {}).flatMap(
    ([name, values]) => [values].flat().map((value): [string, string] => [name, value]),
  );
  // API Gateway decodes names and values, and a load balancer does not.
  return requestContext.elb ? pairs.map((pair) => pair.join('=')).join('&') : String(new URLSearchParams(pairs));
}

function targetOf(event: HttpEvent): string {
  const { rawPath, path = '/' } = event;
  const url = new URL('http://localhost');
  // Format 2.0 keeps a named stage in the path.
  const stage = `/${event.requestContext.stage}`;
  url.pathname = rawPath?.startsWith(`${stage}/`) ? rawPath.slice(stage.length) : (rawPath ?? path);
  url.search = event.rawQueryString ?? queryOf(event);
  return url.pathname + url.search;
}

function headersOf({ headers, multiValueHeaders, requestContext }: HttpEvent): Record<string, string> {
  const { 'x-forwarded-host': _claimed, ...given } = endToEndHeaders(headers ?? multiValueHeaders ?? {});
  // A load balancer has put the caller's address last, and set the protocol.
  if (requestContext.elb) return given;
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
