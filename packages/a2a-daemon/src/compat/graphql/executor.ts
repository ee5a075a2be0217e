import { DaemonError } from '@a2a-gateway/engine';
import type { Logger, MemoryBudget } from '@a2a-gateway/gateway-core';
import type { Request, Response } from 'express';
import { type ExecutionResult, GraphQLError, type GraphQLResolveInfo, getOperationAST, parse } from 'graphql';
import { createSchema, createYoga, type GraphQLParams, type Plugin } from 'graphql-yoga';
import { Turns } from '../../protocol/turns.ts';
import { Budget } from './budget.ts';
import { catalogOperations } from './catalog-operations.ts';
import type { Context, Operations } from './context.ts';
import { checkDocumentSize, limits } from './limits.ts';
import { messageOperations } from './message-operations.ts';
import { taskOperations } from './task-operations.ts';
import { typeDefs } from './type-defs.ts';

/** What the gateway has established before Yoga gets the request. */
interface Admitted extends Context {
  sent: GraphQLParams;
  logger: Logger;
}

export type Executor = (request: Request, response: Response, admitted: Omit<Admitted, 'budget'>) => Promise<void>;

type Resolver = (root: unknown, args: never, context: Context, info: GraphQLResolveInfo) => unknown;

const maxErrors = 50;

function resolversOf(kind: keyof Operations): Record<string, Resolver> {
  const operations = [catalogOperations, taskOperations, messageOperations].flatMap((set) => Object.entries(set[kind]));
  return Object.fromEntries(
    operations.map(([name, operation]): [string, Resolver] => [
      name,
      (_root, args, context, info) => {
        context.budget.spend(limits.costPerQuery);
        return operation(args, context, info);
      },
    ]),
  );
}

const checkDocuments: Plugin = {
  onParse({ setParseFn, context }) {
    setParseFn((source) => {
      const document = parse(source, { maxTokens: limits.tokens });
      checkDocumentSize(document);
      // Yoga would throw a plain Error, which looks like a fault of ours.
      if (getOperationAST(document, context.params.operationName)) return document;
      throw new GraphQLError('Send one operation, or name one of those in the document in operationName.');
    });
  },
};

/** `graphql` ships two builds, and a bundler or test runner may give Yoga the other one. */
function isGraphQLError(error: Error): error is GraphQLError {
  return error.name === 'GraphQLError';
}

/** Only GraphQL's own errors and the daemon's refusals speak to the caller. */
function showError(error: GraphQLError, logger: Logger): object {
  const { message, locations, path } = error;
  let cause: Error = error;
  while (isGraphQLError(cause) && cause.originalError) cause = cause.originalError;
  const shown = (text: string, code: unknown): object => ({ message: text, locations, path, extensions: { code } });
  if (DaemonError.is(cause)) return shown(cause.message, cause.code.toUpperCase().replaceAll('-', '_'));
  if (isGraphQLError(cause)) return shown(message.slice(0, 1_000), cause.extensions.code ?? 'INVALID_REQUEST');
  logger.error({ err: cause }, 'A GraphQL request failed');
  return shown('Internal server error', 'INTERNAL_SERVER_ERROR');
}

/** SilvaEngine takes JSON under any content type, and answers JSON with status 200 whatever is asked for. */
const speakAsSilvaEngine: Plugin<Context, Admitted> = {
  onRequestParse({ serverContext, setRequestParser }) {
    setRequestParser(() => serverContext.sent);
  },
  onResultProcess({ serverContext, setResultProcessor }) {
    setResultProcessor((result, { Response }) => {
      const { data, errors } = result as ExecutionResult;
      const shown = errors?.slice(0, maxErrors).map((error) => showError(error, serverContext.logger));
      return Response.json({ data, errors: shown }, { headers: { 'Cache-Control': 'no-store' } });
    }, 'application/json');
  },
};

export function createExecutor(memory: MemoryBudget): Executor {
  const shared = { memory, reads: new Turns(1) };
  const resolvers = {
    Query: { ...resolversOf('queries'), ping: () => `Hello at ${new Date().toISOString().slice(11, 19)}!!` },
    Mutations: resolversOf('mutations'),
  };
  const yoga = createYoga<Admitted>({
    schema: createSchema<Admitted>({ typeDefs, resolvers }),
    plugins: [checkDocuments, speakAsSilvaEngine],
    // The gateway has matched the route, and applies its own CORS.
    graphqlEndpoint: '*',
    cors: false,
    graphiql: false,
    landingPage: false,
    logging: false,
    maskedErrors: false,
    // A document can hold secrets.
    parserAndValidationCache: false,
  });
  return async (request, response, admitted) => {
    using budget = new Budget(shared, admitted.access.partition);
    // Yoga throws if it cannot make a URL of the Host header, which nothing here reads.
    request.headers.host = 'localhost';
    await yoga(request, response, { ...admitted, budget });
  };
}
