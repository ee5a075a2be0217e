import type { Access } from '@a2a-gateway/engine';
import { DaemonError } from '@a2a-gateway/engine';
import type { Logger } from '@a2a-gateway/gateway-core';
import { type ExecutionResult, GraphQLError, type GraphQLResolveInfo, getOperationAST, parse } from 'graphql';
import { createSchema, createYoga, type GraphQLParams, type Plugin } from 'graphql-yoga';
import type { Services } from '../../services.ts';
import { catalogOperations } from './catalog-operations.ts';
import type { Context, Operations } from './context.ts';
import { Budget, checkDocumentSize, limits } from './limits.ts';
import { messageOperations } from './message-operations.ts';
import { taskOperations } from './task-operations.ts';
import { typeDefs } from './type-defs.ts';

/** Runs one GraphQL request and gives the reply's body. */
export type Executor = (params: GraphQLParams, access: Access, logger: Logger) => Promise<object>;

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
  if (cause instanceof DaemonError) return shown(cause.message, cause.code.toUpperCase().replaceAll('-', '_'));
  if (isGraphQLError(cause)) return shown(message.slice(0, 1_000), cause.extensions.code ?? 'INVALID_REQUEST');
  logger.error({ err: cause }, 'A GraphQL request failed');
  return shown('Internal server error', 'INTERNAL_SERVER_ERROR');
}

/** The gateway has already read the request, so Yoga's own HTTP layer, with its pages and uploads, is never reached. */
export function createExecutor(services: Services): Executor {
  const resolvers = {
    Query: { ...resolversOf('queries'), ping: () => `Hello at ${new Date().toISOString().slice(11, 19)}!!` },
    Mutations: resolversOf('mutations'),
  };
  const yoga = createYoga<Context>({
    schema: createSchema<Context>({ typeDefs, resolvers }),
    plugins: [checkDocuments],
    graphiql: false,
    logging: false,
    maskedErrors: false,
    // A document can hold secrets.
    parserAndValidationCache: false,
  });

  return async (params, access, logger) => {
    const request = new yoga.fetchAPI.Request('http://localhost/graphql', { method: 'POST' });
    const context = { services, access, budget: new Budget(), log: yoga.log };
    const { data, errors } = (await yoga.getResultForParams({ params, request }, context)) as ExecutionResult;
    return { data, errors: errors?.slice(0, maxErrors).map((error) => showError(error, logger)) };
  };
}
