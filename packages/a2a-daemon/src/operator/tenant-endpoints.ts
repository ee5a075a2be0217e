import { pipeline } from 'node:stream/promises';
import type { Tenant as ShownTenant } from '@a2a-gateway/cli/api';
import { type Access, DaemonError, type Tenant, type Tenants } from '@a2a-gateway/engine';
import { HttpError, splitPartition } from '@a2a-gateway/gateway-core';
import { z } from 'zod';
import { type Endpoint, type EndpointCall, endpoint } from './endpoint.ts';

const headers = { 'X-Passphrase': "The passphrase that seals the file's secrets, percent-encoded." };
const fileType = 'application/x-ndjson';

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

function passphraseOf({ headers }: Pick<EndpointCall, 'headers'>): string {
  const given = headers['x-passphrase'];
  try {
    if (typeof given === 'string') return decodeURIComponent(given);
  } catch {
    // It gets the same advice as a missing one.
  }
  throw new HttpError(400, 'Send the passphrase in the header X-Passphrase, percent-encoded.');
}

/** The status has gone out by the time an export fails, so a last line says why. No import accepts it. */
async function* endingInError(
  lines: AsyncIterable<string>,
  { context }: Pick<EndpointCall, 'context'>,
): AsyncGenerator<string> {
  try {
    yield* lines;
  } catch (err) {
    if (!DaemonError.is(err)) context.logger.error({ err }, 'Could not export a tenant');
    const detail = DaemonError.is(err) ? err.message : "The gateway's log has the cause.";
    yield `${JSON.stringify({ type: 'error', detail })}\n`;
  }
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
      query: z.strictObject({ copied: z.enum(['continue', 'fail']).optional() }),
      serve: async (call) => showTenant(await tenants.resume(named(call), call.query())),
    }),
    endpoint({
      name: 'export_tenant',
      method: 'POST',
      path: 'tenants/{id}/export',
      summary: 'Export a suspended tenant',
      headers,
      gives: fileType,
      async serve(call) {
        const lines = await tenants.export(named(call), { passphrase: passphraseOf(call) });
        // It fails only if the reader leaves, who then has a file without its last line.
        await pipeline(endingInError(lines, call), call.response.type(fileType)).catch(() => {});
        return undefined;
      },
    }),
    endpoint({
      name: 'import_tenant',
      method: 'POST',
      path: 'tenants/{id}/import',
      summary: 'Import a tenant',
      headers,
      query: z.strictObject({ more: z.stringbool().optional() }),
      takes: fileType,
      async serve(call) {
        // Left open at a refusal, so that the reply arrives.
        const file = call.response.req.iterator({ destroyOnReturn: false });
        return showTenant(await tenants.import(named(call), { ...call.query(), passphrase: passphraseOf(call), file }));
      },
    }),
    endpoint({
      name: 'delete_tenant',
      method: 'DELETE',
      path: 'tenants/{id}',
      summary: 'Delete a tenant. Repeat it while the status is deleting',
      query: z.strictObject({ confirm: z.string(), runs: z.enum(['stop', 'keep']).optional() }),
      serve: async (call) => showTenant(await tenants.delete(named(call), call.query())),
    }),
  ];
}
