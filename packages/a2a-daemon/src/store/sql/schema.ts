import type { Json } from '@a2a-gateway/handler';
import type { PgPolicy } from 'drizzle-orm/pg-core';
import {
  bigint,
  boolean,
  customType,
  date,
  index,
  integer,
  numeric,
  pgPolicy,
  pgTable,
  primaryKey,
  sql,
  text,
  timestamp,
  uuid,
  varchar,
} from './drizzle.ts';

// The migrations make these tables, and a test fails if the two differ.

// Drizzle's own jsonb parses twice, so that the string "123" would come back as a number.
const json = customType<{ data: Json; driverData: string }>({
  dataType: () => 'jsonb',
  toDriver: (value) => JSON.stringify(value),
  fromDriver: (value) => JSON.parse(value),
});

const zoned = { withTimezone: true } as const;
const partition = varchar('partition_key', { length: 128 }).notNull();

/** A policy turns row-level security on. Drizzle has no word for FORCE, which the migrations add. */
function tenantIsolation(): PgPolicy {
  return pgPolicy('tenant_isolation', {
    using: sql`partition_key = (select nullif(current_setting('app.tenant_id', true), ''))`,
  });
}

const tenant = { partition, endpointId: varchar('endpoint_id'), partId: varchar('part_id') };
const created = { createdAt: timestamp('created_at', zoned).notNull().defaultNow() };
const edited = {
  ...created,
  updatedBy: varchar('updated_by'),
  updatedAt: timestamp('updated_at', zoned).notNull().defaultNow(),
};

export const agents = pgTable(
  'a2a_agents',
  {
    ...tenant,
    ...edited,
    id: varchar('agent_id').notNull(),
    name: varchar('agent_name'),
    capabilities: text('capabilities'),
    endpointUrl: varchar('endpoint_url'),
    status: varchar('status'),
    metadata: json('metadata'),
  },
  (row) => [primaryKey({ columns: [row.partition, row.id] }), tenantIsolation()],
);

export const settings = pgTable(
  'a2a_settings',
  { ...tenant, ...edited, id: varchar('setting_id').notNull(), setting: json('setting') },
  (row) => [primaryKey({ columns: [row.partition, row.id] }), tenantIsolation()],
);

export const tasks = pgTable(
  'a2a_tasks',
  {
    ...tenant,
    ...edited,
    id: varchar('task_id').notNull(),
    caller: varchar('caller'),
    taskType: varchar('task_type'),
    agentId: varchar('assigned_agent_id'),
    contextId: varchar('context_id'),
    status: varchar('status'),
    awaitingApproval: boolean('awaiting_approval').notNull().default(false),
    priority: varchar('priority'),
    inputData: json('input_data'),
    outputData: json('output_data'),
    completedAt: timestamp('completed_at', zoned),
    lastSeq: integer('last_seq'),
    summary: text('summary'),
    /** Keeps step with `lastSeq` until the first release, which knows no summary, appends to the task. */
    summarySeq: integer('summary_seq'),
    /** Only SilvaEngine wrote these two. */
    createdAtSdk: timestamp('created_at_sdk', zoned),
    lastModified: timestamp('last_modified', zoned),
  },
  // Each index is partial so that a lookup by id cannot use it.
  (row) => [
    primaryKey({ columns: [row.partition, row.id] }),
    index('a2a_tasks_created').on(row.partition, row.createdAt, row.id).where(sql`created_at > '-infinity'`),
    index('a2a_tasks_updated').on(row.partition, row.updatedAt, row.id).where(sql`caller is not null`),
    index('a2a_tasks_caller').on(row.partition, row.caller, row.updatedAt, row.id).where(sql`caller is not null`),
    index('a2a_tasks_status').on(row.partition, row.status, row.updatedAt, row.id).where(sql`status is not null`),
    index('a2a_tasks_agent')
      .on(row.partition, row.agentId, row.updatedAt, row.id)
      .where(sql`assigned_agent_id is not null`),
    index('a2a_tasks_context').on(row.partition, row.contextId).where(sql`context_id is not null`),
    index('a2a_tasks_approvals').on(row.partition, row.updatedAt, row.id).where(sql`awaiting_approval`),
    tenantIsolation(),
  ],
);

export const messages = pgTable(
  'a2a_messages',
  {
    ...tenant,
    ...created,
    id: varchar('message_id').notNull(),
    fromAgentId: varchar('from_agent_id'),
    toAgentId: varchar('to_agent_id'),
    messageType: varchar('message_type'),
    taskId: varchar('task_id'),
    payload: json('payload'),
    status: varchar('status'),
    conversationKey: varchar('conversation_key'),
    exchange: text('exchange'),
    deliveredAt: timestamp('delivered_at', zoned),
  },
  (row) => [
    primaryKey({ columns: [row.partition, row.id] }),
    index('a2a_messages_created').on(row.partition, row.createdAt, row.id),
    index('a2a_messages_conversation').on(row.partition, row.conversationKey, row.createdAt),
    tenantIsolation(),
  ],
);

export const keys = pgTable(
  'a2a_keys',
  {
    ...tenant,
    id: varchar('key_id').notNull(),
    name: varchar('name').notNull(),
    hash: varchar('hash').notNull(),
    role: varchar('role').notNull(),
    agents: json('agents'),
    createdBy: varchar('created_by').notNull(),
    createdAt: timestamp('created_at', zoned).notNull(),
    expiresAt: timestamp('expires_at', zoned),
    revokedAt: timestamp('revoked_at', zoned),
  },
  (row) => [primaryKey({ columns: [row.partition, row.id] }), tenantIsolation()],
);

export const entries = pgTable(
  'a2a_task_log',
  { partition, taskId: varchar('task_id').notNull(), seq: integer('seq').notNull(), body: text('body').notNull() },
  (row) => [primaryKey({ columns: [row.partition, row.taskId, row.seq] }), tenantIsolation()],
);

export const rateCounters = pgTable(
  'a2a_rate_counters',
  {
    partition,
    key: varchar('key').notNull(),
    count: integer('count').notNull(),
    resetsAt: timestamp('resets_at', zoned).notNull(),
  },
  (row) => [primaryKey({ columns: [row.partition, row.key] }), tenantIsolation()],
);

export const audit = pgTable(
  'a2a_audit',
  {
    partition,
    id: uuid('id').notNull(),
    at: timestamp('at', zoned).notNull(),
    actor: varchar('actor'),
    action: varchar('action').notNull(),
    target: varchar('target').notNull(),
    agentId: varchar('agent_id'),
    /** JSON as text, which keeps NUL and lone surrogates where jsonb cannot. */
    details: text('details').notNull(),
    /** Only a record that came from another store can be. */
    unconfirmed: boolean('unconfirmed').notNull().default(false),
  },
  (row) => [
    primaryKey({ columns: [row.partition, row.id] }),
    index('a2a_audit_actor').on(row.partition, row.actor, row.id),
    index('a2a_audit_action').on(row.partition, row.action, row.id),
    index('a2a_audit_target').on(row.partition, row.target, row.id),
    index('a2a_audit_agent').on(row.partition, row.agentId, row.id),
    tenantIsolation(),
    pgPolicy('never_edited', { as: 'restrictive', for: 'update', withCheck: sql`false` }),
  ],
);

const whole = { mode: 'number' } as const;

export const usage = pgTable(
  'a2a_usage',
  {
    partition,
    day: date('day').notNull(),
    caller: varchar('caller').notNull(),
    agent: varchar('agent_id').notNull(),
    /** Transactions that count at the same moment each take a row, and reports add the rows up. */
    slot: bigint('slot', whole).notNull(),
    tasks: bigint('tasks', whole).notNull(),
    unknownTasks: bigint('unknown_tasks', whole).notNull(),
    unpricedTasks: bigint('unpriced_tasks', whole).notNull(),
    inputTokens: bigint('input_tokens', whole).notNull(),
    outputTokens: bigint('output_tokens', whole).notNull(),
    nanoCost: numeric('nano_cost', whole).notNull(),
  },
  (row) => [primaryKey({ columns: [row.partition, row.day, row.caller, row.agent, row.slot] }), tenantIsolation()],
);

export const budgets = pgTable(
  'a2a_budgets',
  { ...tenant, ...edited, id: varchar('budget_id').notNull(), limits: json('limits').notNull() },
  (row) => [primaryKey({ columns: [row.partition, row.id] }), tenantIsolation()],
);

/** Holds ids only, and has no row-level security: recovery has to look across tenants. */
export const work = pgTable(
  'a2a_work',
  {
    partition,
    taskId: varchar('task_id').notNull(),
    owner: varchar('owner'),
    dueAt: timestamp('due_at', zoned).notNull(),
    /** Repeats the task's, which RLS keeps from being counted across partitions. */
    awaitingApproval: boolean('awaiting_approval').notNull().default(false),
  },
  (row) => [primaryKey({ columns: [row.partition, row.taskId] }), index('a2a_work_due').on(row.dueAt)],
);

/** A release refuses to start if a `version` is past its last migration. So one that only adds raises `applied`. */
export const schemaVersions = pgTable('a2a_gateway_migrations', {
  version: integer('version').primaryKey(),
  appliedAt: timestamp('applied_at', zoned).notNull().defaultNow(),
  /** The number of the last migration that ran. */
  applied: integer('applied'),
});

export const tenantTables = [agents, settings, tasks, messages, keys, entries, rateCounters, audit, usage, budgets];
