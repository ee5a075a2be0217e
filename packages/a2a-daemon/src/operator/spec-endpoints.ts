import { type Engine, requireManager, tenantSpecSchema } from '@a2a-gateway/engine';
import type { Json } from '@a2a-gateway/handler';
import { z } from 'zod';
import { type Endpoint, endpoint } from './endpoint.ts';
import { named } from './tenant-endpoints.ts';
import { tenantFileSchema } from './tenant-file-schema.ts';

function specBody(): z.ZodType<{ spec: Json; prune?: boolean }> {
  // The engine checks the spec against this schema, and so can report all its mistakes together.
  const { $schema: _, ...schema } = z.toJSONSchema(tenantSpecSchema, { unrepresentable: 'any' });
  const spec = z.custom<Json>((value) => value !== undefined, 'expected a spec').meta({ ...schema });
  return z.strictObject({ spec, prune: z.boolean().optional() });
}

/** Tenants as code. @internal */
export function specEndpoints({ specs, agents }: Engine): Endpoint[] {
  const body = specBody();
  return [
    endpoint({
      name: 'describe_tenants',
      method: 'GET',
      path: 'tenants/schema',
      summary: "Read the JSON Schema of a tenants file, with this gateway's handlers",
      async serve({ access }) {
        requireManager(access, 'list handlers');
        return tenantFileSchema(agents.handlers);
      },
    }),
    endpoint({
      name: 'show_tenant',
      method: 'GET',
      path: 'tenants/{id}/spec',
      summary: "Read a tenant's defaults, agents and budget as one spec",
      serve: (call) => specs.show(named(call)),
    }),
    endpoint({
      name: 'plan_tenant',
      method: 'POST',
      path: 'tenants/{id}/plan',
      summary: 'Check a spec, and say what applying it would change',
      body,
      async serve(call) {
        const { spec, prune } = await call.body();
        return specs.plan(named(call), spec, { prune });
      },
    }),
    endpoint({
      name: 'apply_tenant',
      method: 'POST',
      path: 'tenants/{id}/apply',
      summary: 'Make a tenant match a spec',
      body,
      async serve(call) {
        const { spec, prune } = await call.body();
        return specs.apply(named(call), spec, { prune });
      },
    }),
  ];
}
