import type { Engine } from '@a2a-gateway/engine';
import { z } from 'zod';
import { type Endpoint, endpoint } from './endpoint.ts';

/** @internal */
export function secretEndpoints({ secrets }: Engine): Endpoint[] {
  return [
    endpoint({
      name: 'seal_secrets',
      method: 'POST',
      path: 'secrets/seal',
      summary: "Put some of a partition's secrets under the first encryption key",
      body: z.strictObject({ cursor: z.string().max(2_000).optional() }),
      serve: async ({ access, body }) => secrets.seal(access, (await body()).cursor),
    }),
  ];
}
