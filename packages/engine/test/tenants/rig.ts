import { type AgentHandler, HandlerError } from '@a2a-gateway/handler';
import { runSql, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { startLocalDynamoDb } from '@a2a-gateway/testbed/dynamodb/local-dynamodb';
import { expect } from 'vitest';
import { z } from 'zod';
import { dumpDynamoDb } from '../../../../apps/gateway/test/releases/dynamodb-dump.ts';
import { openPostgresStore } from '../../../a2a-daemon/src/index.ts';
import { embeddedDatabase } from '../../../a2a-daemon/test/support/stores.ts';
import { openDynamoDbStore } from '../../../store-dynamodb/src/index.ts';
import type { Access, DeleteRequest, Engine, EngineOptions } from '../../src/index.ts';
import type { Store } from '../../src/store/index.ts';
import { type Backend, createBackend, type newTenant, startEngine } from '../tasks/rig.ts';

export const passphrase = 'correct horse battery';
export const secrets = ['agent-secret', 'retired-secret', 'defaults-secret', 'push-secret'];
export const awkward = 'Nul \0, half \ud83d, line\u2028and\nbreak';

export interface Site {
  store: Store;
  /** Every row or item, as text, read by someone whom nothing is hidden from. */
  rows(): Promise<string[]>;
  close(): Promise<void>;
}

export async function openEmbedded(): Promise<Omit<Site, 'rows'>> {
  const database = await embeddedDatabase();
  const store = await database.open();
  return { store, close: () => store.close().then(database.close) };
}

export async function openPostgres(): Promise<Site> {
  const server = await startPostgres();
  const url = await server.createDatabase('owner');
  const store = await openPostgresStore({ url });
  const superuser = Object.assign(new URL(url), { username: 'postgres' }).href;
  return {
    store,
    async rows() {
      const tables = await runSql(superuser, "select tablename from pg_tables where schemaname = 'public'");
      const selects = tables.map(({ tablename }) => `select '${tablename} ' || t::text as row from ${tablename} t`);
      return (await runSql(superuser, selects.join(' union all '))).map(({ row }) => String(row));
    },
    close: () => store.close().then(server.close),
  };
}

export async function openDynamoDb(): Promise<Site> {
  const local = await startLocalDynamoDb();
  const store = await openDynamoDbStore({ client: local.client, migrate: true });
  return {
    store,
    rows: async () =>
      (await dumpDynamoDb(local)).flatMap(({ table, items }) =>
        items.map((item) => `${table.TableName} ${JSON.stringify(item)}`),
      ),
    close: () => store.close().then(local.close),
  };
}

export const start = (store: Store, backend: Backend, options: Partial<EngineOptions> = {}) =>
  startEngine(store, backend, { timing: { tenantCheckMs: 20, leaseMs: 1_000 }, ...options });

/** A backend with an address and a key. What it does depends on the message, and `isFull` keeps tasks queued. */
export function createRemote(overrides: Partial<AgentHandler> = {}) {
  const schema = z.object({ manual_url: z.string().optional(), manual_key: z.string().optional() });
  const config = { schema, secrets: ['manual_key'], addresses: ['manual_url'] };
  const backend = Object.assign(createBackend({ config, ...overrides }), { isFull: false });
  backend.onStart = (run) => {
    if (backend.isFull) throw new HandlerError('Full.', { code: 'busy' });
    const text = JSON.stringify(run.turn.parts);
    run.checkpoint();
    if (text.includes('Risky')) run.askApproval('p1', 'rm -rf');
    else if (!text.includes('Slow'))
      run.push({ type: 'usage', usage: { inputTokens: 3, outputTokens: 4 } }, awkward, 'end');
  };
  return backend;
}

/** Gives a tenant some of every kind of row. Its approval waits at an address that its agent has since left. */
export async function furnish(engine: Engine, as: ReturnType<typeof newTenant>) {
  const admin = as('root', 'admin');
  const tasks = engine.tasks(as());
  const send = async (request: object) => tasks.wait((await tasks.send({ agentId: 'buyer', ...request })).id);
  const save = (id: string, metadata: object) => engine.catalog.saveAgent(admin, { id, metadata } as never);
  await engine.catalog.saveSetting(admin, {
    id: 'defaults',
    setting: { manual_url: 'shared', manual_key: 'defaults-secret' },
  });
  await save('buyer', { manual_url: 'old', manual_key: 'retired-secret' });
  const asking = await send({ text: 'Risky' });
  await save('buyer', { manual_url: 'new', manual_key: 'agent-secret', notes: 'x'.repeat(40_000) });
  await save('loose', { manual_key: 'agent-secret' });
  await send({ text: 'Tied to its address', agentId: 'loose' });
  const chat = await send({ text: awkward, contextId: 'chat' });
  await tasks.setPushConfig(chat.id, { id: 'hook', url: 'https://hooks.test/', token: 'push-secret', format: 'v1' });
  const { key } = await engine.keys.create(admin, { name: 'billing', role: 'caller' });
  await engine.budgets.set(admin, { tasks: 1_000 });
  await engine.records(admin).tasks.save({ id: 'plain', inputData: JSON.parse('{"__proto__":{"a":1}}') });
  await engine.records(admin).messages.save({ id: 'memo', payload: { text: 'kept' } });
  return { asking, chat, key };
}

/** Waits, as an admin would, until no replica has a hand on a task. */
export async function exportLines(engine: Engine, admin: Access): Promise<string[]> {
  let lines: string[] = [];
  const attempt = async () => {
    lines = await Array.fromAsync(await engine.tenants.export(admin, { passphrase }));
    return true;
  };
  await expect.poll(attempt, { timeout: 20_000 }).toBe(true);
  return lines;
}

export async function deleteWhole(engine: Engine, admin: Access, runs?: DeleteRequest['runs']) {
  for (;;) {
    const tenant = await engine.tenants.delete(admin, { confirm: admin.partition, runs });
    if (tenant.status !== 'deleting') return tenant;
  }
}

export const refusal = (code: string, text: string) => ({ code, message: expect.stringContaining(text) });
