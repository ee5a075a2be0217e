import type { Json } from '@a2a-gateway/handler';
import { z } from 'zod';
import type { LogEntry } from '../log/task-event.ts';
import { tenantShelves } from '../store/shelves.ts';

// These shapes are stored, in export files. A release that adds what an earlier one would drop raises the version.

export const fileFormat = 'a2a-gateway-tenant';
export const fileVersion = 1;

const id = z.string().min(1);
const text = z.string().nullable();
const time = z.iso.datetime().transform((iso) => new Date(iso));
const count = z.number();
/** Passed on as it was parsed, since a copy would lose a key named `__proto__`. */
const json = z.custom<Json>((value) => value !== undefined);
const edited = { updatedBy: text, createdAt: time, updatedAt: time };
const setting = z.object({ id, setting: json, ...edited });

function line<Type extends string, Row extends z.ZodType>(type: Type, row: Row) {
  return z.object({ type: z.literal(type), row });
}

export const headerSchema = z.object({ partition: z.string(), salt: z.string().min(22).max(100) });

export const lineSchema = z.discriminatedUnion('type', [
  line(
    'agent',
    z.object({ id, name: text, capabilities: text, endpointUrl: text, status: text, metadata: json, ...edited }),
  ),
  line('setting', setting),
  line('note', setting.extend({ shelf: z.enum(tenantShelves) })),
  line(
    'key',
    z.object({
      ...{ id, name: z.string(), hash: z.string(), role: z.string(), agents: z.array(z.string()).nullable() },
      ...{ createdBy: z.string(), createdAt: time, expiresAt: time.nullable(), revokedAt: time.nullable() },
    }),
  ),
  line('task', z.object({ id, entries: z.array(z.custom<LogEntry>()).min(1) })),
  line(
    'record',
    z.object({
      ...{ id, caller: z.null(), taskType: text, agentId: text, contextId: text, status: text, priority: text },
      ...{ awaitingApproval: z.boolean(), inputData: json, outputData: json, completedAt: time.nullable(), ...edited },
    }),
  ),
  line(
    'message',
    z.object({
      ...{ id, fromAgentId: text, toAgentId: text, messageType: text, taskId: text, payload: json, status: text },
      ...{ conversationKey: text, exchange: text, createdAt: time, deliveredAt: time.nullable() },
    }),
  ),
  line(
    'audit',
    z.object({
      ...{ id: z.guid(), at: time, actor: text, action: z.string(), target: z.string(), agentId: text },
      ...{ details: z.custom<Record<string, Json>>(), unconfirmed: z.literal(true).optional() },
    }),
  ),
  line(
    'usage',
    z.object({
      ...{ day: z.iso.date(), agent: z.string(), caller: z.string() },
      ...{ tasks: count, unknownTasks: count, unpricedTasks: count },
      ...{ inputTokens: count, outputTokens: count, nanoCost: count },
    }),
  ),
  line(
    'budget',
    z.object({
      ...{ id, ...edited, updatedBy: z.string() },
      limits: z.object({ tasks: count.optional(), tokens: count.optional(), cost: count.optional() }),
    }),
  ),
  line('end', z.object({ tasks: count, openTasks: count })),
]);

export type Line = z.output<typeof lineSchema>;
