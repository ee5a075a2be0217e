import { type EntryPoint, HttpError } from '@a2a-gateway/gateway-core';
import { z } from 'zod';
import type { Services, Surface } from '../../services.ts';
import type { Executor } from './executor.ts';

const requestBody = z.object({
  query: z.string(),
  variables: z.record(z.string(), z.unknown()).nullish(),
  operationName: z.string().nullish(),
});

/** SilvaEngine's GraphQL route. Its libraries load with the first request. */
export function graphqlSurface(services: Services): Surface {
  let executor: Promise<Executor> | undefined;

  const dispatch: EntryPoint = async (_request, response, { principal, partition, readJson, logger }) => {
    if (!principal || !partition) throw new HttpError(401, 'GraphQL needs credentials and a partition.');
    const { data: body } = requestBody.safeParse(await readJson());
    if (!body) throw new HttpError(400, 'Send one JSON object: {"query": "…", "variables": {…}}.');
    executor ??= import('./executor.ts').then(({ createExecutor }) => createExecutor(services));
    const params = {
      query: body.query,
      variables: body.variables ?? undefined,
      operationName: body.operationName || undefined,
    };
    const reply = await (await executor)(params, { principal, partition }, logger);
    response.set('Cache-Control', 'no-store').json(reply);
  };

  return {
    entryPoints: { dispatch_graphql: dispatch },
    routes: [{ path: '/{endpoint_id}/a2a_core_graphql', methods: ['POST'], entryPoint: 'dispatch_graphql' }],
  };
}
