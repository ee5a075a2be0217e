import { setImmediate as nextTurn } from 'node:timers/promises';
import { type EntryPoint, HttpError } from '@a2a-gateway/gateway-core';
import { z } from 'zod';
import type { Services } from '../../protocol/services.ts';
import type { Surface } from '../../surface.ts';
import type { Executor } from './executor.ts';

const requestBody = z.object({
  query: z.string(),
  variables: z.record(z.string(), z.unknown()).nullish(),
  operationName: z.string().nullish(),
});

/** SilvaEngine's GraphQL route. Its libraries load with the first request. */
export function graphqlSurface({ engine, memory }: Services): Surface {
  let loading: Promise<Executor> | undefined;
  let executor: Executor | undefined;

  /** Requests that waited for the libraries go on one at a time. All in one turn, they would hold up every tenant. */
  function load(): Promise<Executor> {
    loading ??= import('./executor.ts').then(({ createExecutor }) => createExecutor(memory));
    loading = loading.then((loaded) => nextTurn(loaded));
    return loading;
  }

  const dispatch: EntryPoint = async (request, response, { principal, partition, readJson, logger }) => {
    if (!principal || !partition) throw new HttpError(401, 'GraphQL needs credentials and a partition.');
    const { data: body } = requestBody.safeParse(await readJson());
    if (!body) throw new HttpError(400, 'Send one JSON object: {"query": "…", "variables": {…}}.');
    executor ??= await load();
    const sent = {
      query: body.query,
      variables: body.variables ?? undefined,
      operationName: body.operationName || undefined,
    };
    await executor(request, response, { engine, access: { principal, partition }, sent, logger });
  };

  return {
    entryPoints: { dispatch_graphql: dispatch },
    routes: [{ path: '/{endpoint_id}/a2a_core_graphql', methods: ['POST'], entryPoint: 'dispatch_graphql' }],
  };
}
