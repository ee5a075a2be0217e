import { DaemonError } from '@a2a-gateway/engine';
import { type EntryPoint, HttpError } from '@a2a-gateway/gateway-core';
import { toA2aError } from '../../protocol/a2a-error.ts';
import { accessOf, queryOf } from '../../protocol/http-exchange.ts';
import type { Services } from '../../protocol/services.ts';
import { isJsonObject } from '../../protocol/wire/json.ts';
import type { Surface } from '../../surface.ts';
import { Feeds } from './feeds.ts';
import { serveRpc } from './serve-rpc.ts';

/** The parts of a request that can hold a secret, which is write-only: an agent's settings and a webhook's. */
const secretKeys = new Set(['agent_data', 'authentication', 'token']);

function withoutSecrets(value: unknown): unknown {
  if (!isJsonObject(value)) return value;
  const shown = Object.entries(value).filter(([key]) => !secretKeys.has(key));
  return Object.fromEntries(shown.map(([key, item]) => [key, withoutSecrets(item)]));
}

/** SilvaEngine's JSON-RPC address and its event feed, under the names that its `routes.yaml` uses. */
export function silvaEngineSurface(services: Services): Surface {
  const feeds = new Feeds(services.engine);

  const dispatchA2a: EntryPoint = (request, response, context) => serveRpc(services, { request, response, context });

  const dispatchSseMessage: EntryPoint = (request, response, context) => {
    const exchange = { request, response, context };
    return serveRpc(services, exchange, ({ method, params }, answer) => {
      const activity = {
        type: 'a2a_activity',
        method,
        request: withoutSecrets(params),
        response: withoutSecrets(answer),
      };
      feeds.announce(accessOf(exchange), activity);
    });
  };

  const sse: EntryPoint = async (request, response, context) => {
    const access = accessOf({ request, response, context });
    const { task_id: taskId } = queryOf(request);
    if (taskId === undefined) return feeds.followPartition(access, context);
    await feeds.followTask(access, taskId, context).catch((error: unknown) => {
      if (!DaemonError.is(error)) throw error;
      const { httpStatus, message, headers } = toA2aError(error, context.logger);
      throw new HttpError(httpStatus, message, { headers });
    });
  };

  return {
    entryPoints: { dispatch_a2a: dispatchA2a, dispatch_sse_message: dispatchSseMessage, sse },
    routes: [
      { path: '/{endpoint_id}/a2a', methods: ['POST'], entryPoint: 'dispatch_a2a' },
      { path: '/{endpoint_id}/a2a_sse', methods: ['GET'], entryPoint: 'sse' },
      { path: '/{endpoint_id}/a2a_sse', methods: ['POST'], entryPoint: 'dispatch_sse_message' },
    ],
  };
}
