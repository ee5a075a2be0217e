import type { Key } from '@a2a-gateway/cli/api';
import { type ApiKeys, isAgentId, keyMayApprove, keyOverlapEnd, keyStatus, keySubject } from '@a2a-gateway/engine';
import type { KeyRecord } from '@a2a-gateway/engine/store';
import { HttpError } from '@a2a-gateway/gateway-core';
import { z } from 'zod';
import { type Endpoint, endpoint } from './endpoint.ts';

const hundredYears = 100 * 365 * 86_400;
const newKey = z.strictObject({
  name: z
    .string()
    .trim()
    .regex(/^[^\p{Cc}\p{Cs}]{1,100}$/u, 'expected 1 to 100 characters of valid Unicode, with no control characters'),
  role: z
    .enum(['caller', 'approver', 'operator'], 'expected caller, approver or operator; a key is never an admin')
    .default('caller'),
  agents: z
    .array(z.string().refine(isAgentId, 'expected an agent id'))
    .min(1, 'name at least one agent, or leave it out to allow all')
    .max(100)
    .nullish(),
  expiresInSeconds: z.number().positive().max(hundredYears).nullish(),
  mayApprove: z.boolean().optional(),
});
const rotation = z.strictObject({
  overlapSeconds: z.number().nonnegative().max(hundredYears).optional(),
  expiresInSeconds: z.number().positive().max(hundredYears).optional(),
});
const noSuchKey = 'There is no key with that id in this partition.';

function showKey(record: KeyRecord): Key {
  const { id, name, role, agents, createdBy, createdAt, expiresAt, revokedAt } = record;
  return {
    ...{ id, name, role, agents, createdBy },
    createdAt: createdAt.toISOString(),
    expiresAt: expiresAt?.toISOString() ?? null,
    revokedAt: revokedAt?.toISOString() ?? null,
    overlapEndsAt: keyOverlapEnd(record)?.toISOString(),
    mayApprove: keyMayApprove(record),
    subject: keySubject(record),
    status: keyStatus(record),
  };
}

/** @internal */
export function keyEndpoints(keys: ApiKeys): Endpoint[] {
  return [
    endpoint({
      name: 'list_keys',
      method: 'GET',
      path: 'keys',
      summary: 'List API keys',
      serve: async ({ access }) => ({ keys: (await keys.list(access)).map(showKey) }),
    }),
    endpoint({
      name: 'create_key',
      method: 'POST',
      path: 'keys',
      summary: 'Make an API key',
      body: newKey,
      status: 201,
      async serve({ access, body }) {
        const { agents, expiresInSeconds, ...rest } = await body();
        const request = { ...rest, agents: agents ?? undefined, expiresInSeconds: expiresInSeconds ?? undefined };
        const { record, key } = await keys.create(access, request);
        return { ...showKey(record), key };
      },
    }),
    endpoint({
      name: 'rotate_key',
      method: 'POST',
      path: 'keys/{id}/rotate',
      summary: 'Give an API key a new secret',
      body: rotation,
      async serve({ access, id, body }) {
        const rotated = await keys.rotate(access, id, await body());
        if (!rotated) throw new HttpError(404, noSuchKey);
        return { ...showKey(rotated.record), key: rotated.key };
      },
    }),
    endpoint({
      name: 'revoke_key',
      method: 'DELETE',
      path: 'keys/{id}',
      summary: 'Revoke an API key',
      async serve({ access, id }) {
        const record = await keys.revoke(access, id);
        if (!record) throw new HttpError(404, noSuchKey);
        return showKey(record);
      },
    }),
  ];
}
