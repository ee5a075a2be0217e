import type { Tenant as ShownTenant } from '@a2a-gateway/cli/api';
import type { Access, Tenant, Tenants } from '@a2a-gateway/engine';
import { splitPartition } from '@a2a-gateway/gateway-core';
import { z } from 'zod';
import { type Endpoint, type EndpointCall, endpoint } from './endpoint.ts';

/** These act on the partition in their `{id}`, so they answer under any other, whether it is in service or not. */
export function isTenantEntryPoint(name: string): boolean {
  return /^api_[a-z]+_tenants?$/.test(name);
}

function showTenant(tenant: Tenant): ShownTenant {
  return { ...tenant, updatedAt: tenant.updatedAt?.toISOString() ?? null };
}

/** @internal */
export function named({ access: { principal }, id }: Pick<EndpointCall, 'access' | 'id'>): Access {
  splitPartition(id);
  return { principal, partition: id };
}

/** @internal */
export function tenantEndpoints(tenants: Tenants): Endpoint[] {
  return [
    endpoint({
      name: 'list_tenants',
      method: 'GET',
      path: 'tenants',
      summary: 'List tenants',
      serve: async ({ access }) => ({
        tenants: (await tenants.list(access.principal)).map(showTenant),
        onlyDeclared: tenants.onlyDeclared,
      }),
    }),
    endpoint({
      name: 'declare_tenant',
      method: 'PUT',
      path: 'tenants/{id}',
      summary: 'Declare a tenant',
      serve: async (call) => showTenant(await tenants.declare(named(call))),
    }),
    endpoint({
      name: 'suspend_tenant',
      method: 'POST',
      path: 'tenants/{id}/suspend',
      summary: 'Suspend a tenant',
      serve: async (call) => showTenant(await tenants.suspend(named(call))),
    }),
    endpoint({
      name: 'resume_tenant',
      method: 'POST',
      path: 'tenants/{id}/resume',
      summary: 'Resume a suspended tenant',
      query: z.strictObject({ queued: z.enum(['start', 'fail']).optional() }),
      serve: async (call) => showTenant(await tenants.resume(named(call), call.query())),
    }),
  ];
}
