import type { Access } from '@a2a-gateway/engine';
import { type EventStream, HttpError, type RequestContext } from '@a2a-gateway/gateway-core';
import type { Request, Response } from 'express';
import { A2aError } from './a2a-error.ts';
import type { A2aCall } from './call.ts';
import type { Version } from './version.ts';
import { readVersion } from './version.ts';

/** An entry point's arguments. */
export interface HttpExchange {
  request: Request;
  response: Response;
  context: RequestContext;
}

export function accessOf({ request, context: { principal, partition } }: HttpExchange): Access {
  if (!principal || partition === undefined) {
    throw new Error('An A2A route needs credentials, and {endpoint_id} in its path');
  }
  return { principal, partition, agentId: request.params.agent_id as string | undefined };
}

/** Read here, because the app that mounts the routes may have its own query parser, or none. */
export function queryOf({ url }: Request): Record<string, string> {
  const start = url.indexOf('?');
  return start < 0 ? {} : Object.fromEntries(new URLSearchParams(url.slice(start)));
}

export function requestedVersion(request: Request): Version | undefined {
  const inQuery = (): string | undefined =>
    Object.entries(queryOf(request)).find(([name]) => name.toLowerCase() === 'a2a-version')?.[1];
  return readVersion(request.get('a2a-version') || inQuery(), ['1.0', '0.3']);
}

export async function readBody({ context }: HttpExchange): Promise<unknown> {
  try {
    return await context.readJson();
  } catch (error) {
    throw error instanceof HttpError && error.status === 400 ? new A2aError('PARSE_ERROR', error.message) : error;
  }
}

export function httpCall(
  { request, response, context }: HttpExchange,
  call: Pick<A2aCall, 'services' | 'access' | 'dialect' | 'params'>,
): A2aCall {
  return {
    ...call,
    traceparent: request.headers.traceparent,
    delegation: request.get('x-delegation'),
    publicUrl: () => context.publicUrl,
    reserveReply: context.reserveReply,
    onLeave: (listener) => (response.closed ? listener() : response.once('close', listener)),
  };
}

/** Events carry no `id`: Python's 0.3 client fails on a keep-alive that follows one. */
export function openStream({ context }: HttpExchange): EventStream {
  return context.openStream({ endsAt: context.principal?.expiresAt });
}

export function sendJson(response: Response, status: number, text: string, headers?: Record<string, string>): void {
  response.writeHead(status, {
    'Content-Type': 'application/json',
    'Content-Length': Buffer.byteLength(text),
    ...headers,
  });
  response.end(text);
}
