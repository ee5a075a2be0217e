import type { Services } from '../protocol/services.ts';
import type { Surface } from '../surface.ts';
import { agentEndpoints } from './agent-endpoints.ts';
import { type Endpoint, toEntryPoint } from './endpoint.ts';
import { keyEndpoints } from './key-endpoints.ts';
import { ledgerEndpoints } from './ledger-endpoints.ts';
import { openApiEndpoint } from './openapi-endpoint.ts';
import { secretEndpoints } from './secret-endpoints.ts';
import { specEndpoints } from './spec-endpoints.ts';
import { taskEndpoints } from './task-endpoints.ts';
import { tenantEndpoints } from './tenant-endpoints.ts';

/** @internal */
export function operatorEndpoints(services: Services): Endpoint[] {
  return [
    ...agentEndpoints(services),
    ...taskEndpoints(services),
    ...keyEndpoints(services.engine.keys),
    ...tenantEndpoints(services.engine.tenants),
    ...specEndpoints(services.engine),
    ...ledgerEndpoints(services.engine),
    ...secretEndpoints(services.engine),
    openApiEndpoint(services),
  ];
}

/** The JSON API of the command line and the console. It sits beside `agents/`, so it hides no agent's address. */
export function operatorSurface(services: Services): Surface {
  const endpoints = operatorEndpoints(services);
  return {
    entryPoints: Object.fromEntries(endpoints.map((endpoint) => [`api_${endpoint.name}`, toEntryPoint(endpoint)])),
    routes: endpoints.map(({ name, method, path }) => ({
      path: `/{endpoint_id}/{part_id}/api/${path}`,
      methods: [method],
      entryPoint: `api_${name}`,
      core: true,
    })),
  };
}
