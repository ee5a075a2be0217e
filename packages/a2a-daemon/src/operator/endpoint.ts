import type { Reply, Route, Streams } from '@a2a-gateway/cli/api';
import type { Access } from '@a2a-gateway/engine';
import { DaemonError, type DaemonErrorCode } from '@a2a-gateway/engine';
import { type EntryPoint, HttpError, type RequestContext } from '@a2a-gateway/gateway-core';
import type { Request, Response } from 'express';
import { z } from 'zod';

/** One request to the operator API. */
export interface EndpointCall<Query = unknown, Body = unknown> {
  access: Access;
  /** The path's `{id}`. */
  id: string;
  context: RequestContext;
  headers: Request['headers'];
  response: Response;
  /** Both are checked against the endpoint's schemas when they are asked for. */
  query(): Query;
  body(): Promise<Body>;
}

/** All that the OpenAPI document needs beside the reply's type, so that it describes what is really checked. */
export interface Endpoint<Query = unknown, Body = unknown> {
  /** Its `operationId`. A manifest knows it as `api_{name}`. */
  name: string;
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  path: string;
  summary: string;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** The headers that `serve` requires, each with its meaning. */
  headers?: Record<string, string>;
  /** Of a success, when it is not 200 or 204. */
  status?: 201 | 202;
  /** The media type of a body that `serve` reads by itself. */
  takes?: string;
  /** The media type of a reply that `serve` writes by itself, beside or in place of JSON. */
  gives?: string;
  /** Resolves to its JSON reply, or to nothing when it has answered by itself. */
  serve(call: EndpointCall<Query, Body>): Promise<unknown>;
}

/** Usage can also be CSV. @internal */
type Replying<R> = R extends 'GET usage' ? Reply<R> | undefined : R extends Route ? Reply<R> : undefined;

/** @internal */
type Serving<R, Call> = R extends `${infer Method} ${infer Path}`
  ? { method: Method; path: Path; serve(call: Call): Promise<Replying<R>> }
  : never;

/**
 * Holds an endpoint to one of the API's declared routes, and to that route's reply.
 * Whatever names those types is internal, since their package is not installed with this one.
 * @internal
 */
export function endpoint<Query = never, Body = never>(
  declared: Omit<Endpoint<Query, Body>, 'method' | 'path' | 'serve'> &
    Serving<Route | keyof Streams, EndpointCall<Query, Body>>,
): Endpoint {
  return declared;
}

const statuses: Partial<Record<DaemonErrorCode, number>> = {
  forbidden: 403,
  'agent-not-found': 404,
  'task-not-found': 404,
  'task-finished': 409,
  'not-cancelable': 409,
  'message-refused': 409,
  'tenant-not-found': 404,
  'tenant-conflict': 409,
  overloaded: 429,
  'over-budget': 402,
  'not-supported': 501,
  unavailable: 503,
};

function parse<T>(schema: z.ZodType<T>, value: unknown, source: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, 5)
    .map(({ path, message }) => `${path.join('.') || source}: ${message}`.slice(0, 300));
  throw new HttpError(400, `${problems.join('; ')}.`);
}

/** @internal */
export function toEntryPoint({ serve, status, query = z.never(), body = z.never() }: Endpoint): EntryPoint {
  return async (request, response, context) => {
    const { principal, partition } = context;
    if (!principal || !partition) throw new HttpError(401, 'The operator API needs credentials and a partition.');
    response.setHeader('Cache-Control', 'no-store');
    // An empty value, as a form's unused filter gives, is no value.
    const given = [...new URLSearchParams(request.url.split('?')[1])].filter(([, value]) => value !== '');
    try {
      const reply = await serve({
        ...{ context, response },
        headers: request.headers,
        access: { principal, partition },
        id: String(request.params.id),
        query: () => parse(query, Object.fromEntries(given), 'The query'),
        body: async () => parse(body, await context.readJson(), 'The body'),
      });
      // `json` would answer 304 by the ETag, which does not cover what an agent takes from the defaults.
      await context.reserveReply?.(reply, { refusable: request.method === 'GET' });
      if (status) response.status(status);
      if (reply !== undefined) response.type('json').end(JSON.stringify(reply));
    } catch (error) {
      if (!DaemonError.is(error)) throw error;
      throw new HttpError(statuses[error.code] ?? 400, error.message, { cause: error });
    }
  };
}
