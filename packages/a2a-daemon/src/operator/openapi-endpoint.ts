import { splitPartition } from '@a2a-gateway/gateway-core';
import type { Services } from '../protocol/services.ts';
import { type Endpoint, endpoint } from './endpoint.ts';

/** Serves the checked-in document, which `pnpm schemas` makes from the endpoints. @internal */
export function openApiEndpoint({ cards }: Services): Endpoint {
  return endpoint({
    name: 'get_openapi',
    method: 'GET',
    path: 'openapi.json',
    summary: "Read this document, with the partition's address",
    async serve({ access, context }) {
      const { default: document } = await import('./openapi.json', { with: { type: 'json' } });
      const { endpoint: name, part } = splitPartition(access.partition);
      const path = [name, part, 'api'].map(encodeURIComponent).join('/');
      return { ...document, servers: [{ url: `${cards.baseUrl(context.publicUrl)}/${path}` }] };
    },
  });
}
