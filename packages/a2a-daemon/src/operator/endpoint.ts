import type { Reply, Route, Streams } from '@a2a-gateway/cli/api';
import type { Access } from '@a2a-gateway/engine';
import { DaemonError, type DaemonErrorCode } from '@a2a-gateway/engine';
import { type EntryPoint, HttpError, type RequestContext } from '@a2a-gateway/gateway-core';
import type { Request, Response } from 'express';
import type { z } from 'zod';

/** One request to the operator API. */
export interface EndpointCall {
  access: Access;
  /** The path's `{id}`. */
  id: string;
  context: RequestContext;
  headers: Request['headers'];
  response: Response;
  query<T>(schema: z.ZodType<T>): T;
  body<T>(schema: z.ZodType<T>): Promise<T>;
}

type EndpointOf<R> = R extends `${infer Method extends 'GET' | 'POST' | 'PUT' | 'DELETE'} ${infer Path}`
  ? {
      name: string;
      method: Method;
      path: Path;
      serve(call: EndpointCall): Promise<R extends Route ? Reply<R> : undefined>;
    }
  : never;

/**
 * One of the API's declared routes. `serve` resolves to its JSON reply, or to nothing when it has answered by itself.
 * Whatever names those types is internal, since their package is not installed with this one.
 * @internal
 */
export type Endpoint = EndpointOf<Route | keyof Streams>;

const statuses: Partial<Record<DaemonErrorCode, number>> = {
  forbidden: 403,
  'agent-not-found': 404,
  'task-not-found': 404,
  'task-finished': 409,
  'not-cancelable': 409,
  'message-refused': 409,
  overloaded: 429,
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
export function toEntryPoint({ serve }: Endpoint): EntryPoint {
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
        query: (schema) => parse(schema, Object.fromEntries(given), 'The query'),
        body: async (schema) => parse(schema, await context.readJson(), 'The body'),
      });
      // `json` would answer 304 by the ETag, which does not cover what an agent takes from the defaults.
      context.reserveReply?.(reply, { refusable: request.method === 'GET' });
      if (reply !== undefined) response.type('json').end(JSON.stringify(reply));
    } catch (error) {
      if (!DaemonError.is(error)) throw error;
      throw new HttpError(statuses[error.code] ?? 400, error.message, { cause: error });
    }
  };
}
