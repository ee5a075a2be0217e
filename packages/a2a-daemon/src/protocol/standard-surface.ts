import type { Surface } from '../surface.ts';
import { agentRoute } from './cards/agent-address.ts';
import { jsonRpcEntryPoint } from './jsonrpc/serve-json-rpc.ts';
import { restSurface } from './rest/rest-surface.ts';
import type { Services } from './services.ts';

/** JSON-RPC and HTTP+JSON, in 1.0 and 0.3, at each agent's standard address. */
export function standardSurface(services: Services): Surface {
  const rest = restSurface(services);
  return {
    entryPoints: { jsonRpc: jsonRpcEntryPoint(services), ...rest.entryPoints },
    routes: [{ path: agentRoute, methods: ['POST'], entryPoint: 'jsonRpc', core: true }, ...rest.routes],
  };
}
