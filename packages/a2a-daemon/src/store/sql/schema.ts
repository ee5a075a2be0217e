import type { Json } from '@a2a-gateway/handler';
import { boolean, customType, integer, pgTable, text, timestamp } from './drizzle.ts';

// Drizzle's own jsonb parses twice, so that the string "123" would come back as a number.
const json = customType<{ data: Json; driverData: string }>({
  dataType: () => 'jsonb',
  toDriver: (value) => JSON.stringify(value),
  fromDriver: (value) => JSON.parse(value),
});

const zoned = { withTimezone: true } as const;

const tenant = {
  partition: text('partition_key').notNull(),
  endpointId: text('endpoint_id'),
  partId: text('part_id'),
  createdAt: timestamp('created_at', zoned).notNull(),
};

const edited = {
  updatedBy: text('updated_by'),
  updatedAt: timestamp('updated_at', zoned).notNull(),
};

export const agents = pgTable('a2a_agents', {
  ...tenant,
  ...edited,
  id: text('agent_id').notNull(),
  name: text('agent_name'),
  capabilities: text('capabilities'),
  endpointUrl: text('endpoint_url'),
  status: text('status'),
  metadata: json('metadata'),
});

export const settings = pgTable('a2a_settings', {
  ...tenant,
  ...edited,
  id: text('setting_id').notNull(),
  setting: json('setting'),
});

export const tasks = pgTable('a2a_tasks', {
  ...tenant,
  ...edited,
  id: text('task_id').notNull(),
  caller: text('caller'),
  taskType: text('task_type'),
  agentId: text('assigned_agent_id'),
  contextId: text('context_id'),
  status: text('status'),
  awaitingApproval: boolean('awaiting_approval').notNull(),
  priority: text('priority'),
  inputData: json('input_data'),
  outputData: json('output_data'),
  completedAt: timestamp('completed_at', zoned),
  lastSeq: integer('last_seq'),
});

export const messages = pgTable('a2a_messages', {
  ...tenant,
  id: text('message_id').notNull(),
  fromAgentId: text('from_agent_id'),
  toAgentId: text('to_agent_id'),
  messageType: text('message_type'),
  taskId: text('task_id'),
  payload: json('payload'),
  status: text('status'),
  conversationKey: text('conversation_key'),
  exchange: text('exchange'),
  deliveredAt: timestamp('delivered_at', zoned),
});

export const keys = pgTable('a2a_keys', {
  ...tenant,
  id: text('key_id').notNull(),
  name: text('name').notNull(),
  hash: text('hash').notNull(),
  role: text('role').notNull(),
  agents: json('agents'),
  createdBy: text('created_by').notNull(),
  expiresAt: timestamp('expires_at', zoned),
  revokedAt: timestamp('revoked_at', zoned),
});

export const entries = pgTable('a2a_task_log', {
  partition: text('partition_key').notNull(),
  taskId: text('task_id').notNull(),
  seq: integer('seq').notNull(),
  body: text('body').notNull(),
});

export const rateCounters = pgTable('a2a_rate_counters', {
  partition: text('partition_key').notNull(),
  key: text('key').notNull(),
  count: integer('count').notNull(),
  resetsAt: timestamp('resets_at', zoned).notNull(),
});

/** Holds ids only, and is the one table without row-level security: recovery has to look across tenants. */
export const work = pgTable('a2a_work', {
  partition: text('partition_key').notNull(),
  taskId: text('task_id').notNull(),
  owner: text('owner'),
  dueAt: timestamp('due_at', zoned).notNull(),
  /** Repeats the task's, which RLS keeps from being counted across partitions. */
  awaitingApproval: boolean('awaiting_approval').notNull(),
});

export const tenantTables = [agents, settings, tasks, messages, keys, entries, rateCounters];
