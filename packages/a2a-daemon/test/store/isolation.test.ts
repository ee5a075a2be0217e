import {
  hasPostgres,
  type Login,
  logins,
  type PostgresServer,
  runSql,
  startPostgres,
} from '@a2a-gateway/testbed/database/postgres-server';
import { getTableColumns, getTableName } from 'drizzle-orm';
import postgres from 'postgres';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openPostgresStore } from '../../src/index.ts';
import type { Driver } from '../../src/store/sql/driver.ts';
import { isolate } from '../../src/store/sql/isolation.ts';
import { tenantTables, work } from '../../src/store/sql/schema.ts';

describe.skipIf(!hasPostgres)('row-level security', () => {
  let server: PostgresServer;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server.close());

  async function migrated(login: Login) {
    const url = await server.createDatabase(login);
    await (await openPostgresStore({ url })).close();
    return url;
  }

  /** The store's own way to the database, on one connection so that any leak between queries shows. */
  async function storesDatabase(url: string) {
    const sql = postgres(url, { max: 1, onnotice: () => {} });
    onTestFinished(() => sql.end());
    const driver: Driver = {
      batch: (statements) => sql.batch(statements.map(({ sql: text, params }) => sql.unsafe(text, params).values())),
      script: (text) => sql.unsafe(text).simple(),
      close: () => sql.end(),
    };
    const database = await isolate(driver);
    return (partition: string, text: string) => database.rows(partition, { sql: text, params: [] });
  }

  const seeds: Record<string, string> = {
    a2a_agents: "(partition_key, agent_id) values (KEY, 'same')",
    a2a_settings: "(partition_key, setting_id) values (KEY, 'same')",
    a2a_tasks: "(partition_key, task_id) values (KEY, 'same')",
    a2a_messages: "(partition_key, message_id) values (KEY, 'same')",
    a2a_task_log: "values (KEY, 'same', 1, '')",
    a2a_keys:
      "(partition_key, key_id, name, hash, role, created_by, created_at) values (KEY, 'same', '', '', '', '', now())",
    a2a_rate_counters: "values (KEY, 'same', 1, now())",
    a2a_audit: "values (KEY, '00000000-0000-0000-0000-000000000000', now(), '', '', '', '', '{}')",
    a2a_usage: "values (KEY, '2026-01-01', 'same', 'same', 1, 1, 0, 0, 0, 0, 0)",
    a2a_budgets: "(partition_key, budget_id, limits) values (KEY, 'same', '{}')",
  };

  describe.each(logins)('with a login that is %s', (login) => {
    test('a query with no filter sees one tenant, one with no tenant sees nothing, and a cross-tenant write fails', async () => {
      const query = await storesDatabase(await migrated(login));
      for (const table of tenantTables.map(getTableName)) {
        const insert = (key: string) => `insert into ${table} ${seeds[table]!.replace('KEY', `'${key}'`)}`;
        for (const key of ['a#one', 'a#two']) await query(key, insert(key));

        expect(await query('a#one', `select partition_key from ${table}`)).toEqual([['a#one']]);
        await expect(query('a#one', insert('a#three'))).rejects.toThrow('row-level security');
        await expect(query('a#one', `update ${table} set partition_key = 'a#three'`)).rejects.toThrow(
          'row-level security',
        );
        expect(await query('', `select partition_key from ${table}`)).toEqual([]);
        await expect(query('', insert(''))).rejects.toThrow('row-level security');
        expect(await query('a#one', `delete from ${table} returning partition_key`)).toEqual([['a#one']]);
        expect(await query('a#two', `select partition_key from ${table}`)).toEqual([['a#two']]);
      }
    });

    test('an audit record cannot be edited, even by its own tenant', async () => {
      const query = await storesDatabase(await migrated(login));
      await query('a#one', `insert into a2a_audit ${seeds.a2a_audit!.replace('KEY', "'a#one'")}`);
      await expect(query('a#one', "update a2a_audit set actor = 'another'")).rejects.toThrow('never_edited');
    });

    test.each([
      'alter table a2a_task_log no force row level security',
      'alter table a2a_task_log disable row level security',
      'create policy everyone on a2a_task_log using (true)',
      'alter policy tenant_isolation on a2a_task_log using (true)',
    ])('the store refuses to open after: %s', async (tampering) => {
      const url = await migrated(login);
      await runSql(url, tampering);
      await expect(openPostgresStore({ url })).rejects.toThrow('row-level security does not hold on a2a_task_log');
    });
  });

  test('every table forces it and is keyed by tenant first, but for the ids of due work and the schema version', async () => {
    const tables = await runSql(
      await migrated('owner'),
      `select relname, relrowsecurity and relforcerowsecurity and attname = 'partition_key' as guarded
       from pg_class left join pg_index on indrelid = oid and indisprimary
         left join pg_attribute on attrelid = oid and attnum = indkey[0]
       where relnamespace = 'public'::regnamespace and relkind in ('r', 'p', 'v', 'm') order by 1`,
    );
    const names = (guarded: boolean) =>
      tables.filter((table) => table.guarded === guarded).map(({ relname }) => relname);
    expect(names(false)).toEqual(['a2a_gateway_migrations', 'a2a_work']);
    expect(names(true)).toEqual(tenantTables.map(getTableName).sort());
  });

  test('the migrations create every column of the schema', async () => {
    const rows = await runSql(
      await migrated('owner'),
      "select table_name || '.' || column_name as name from information_schema.columns",
    );
    const wanted = [...tenantTables, work].flatMap((table) =>
      Object.values(getTableColumns(table)).map(({ name }) => `${getTableName(table)}.${name}`),
    );
    expect(rows.map(({ name }) => name)).toEqual(expect.arrayContaining(wanted));
  });

  test.each(logins)('replicas that start together as %s migrate once', async (login) => {
    const url = await server.createDatabase(login);
    const stores = await Promise.all([1, 2, 3, 4].map(() => openPostgresStore({ url })));
    await Promise.all(stores.map((store) => store.close()));
    expect(await runSql(url, 'select version from a2a_gateway_migrations')).toEqual([{ version: 1 }]);
  });

  test('hosted logins that share a server each get a role to take', async () => {
    const alone = await startPostgres();
    onTestFinished(alone.close);
    for (const _ of ['creates the role', 'finds it there']) {
      const url = await alone.createDatabase('hosted');
      await (await openPostgresStore({ url })).close();
      const query = await storesDatabase(url);
      expect(await query('a#a', "select row_security_active('a2a_tasks')")).toEqual([[true]]);
    }
  });

  test('a schema that is missing or from a later release is refused with the fix', async () => {
    await expect(openPostgresStore({ url: await server.createDatabase(), migrate: false })).rejects.toThrow(
      'a2a-gateway migrate',
    );
    const url = await migrated('owner');
    await runSql(url, 'insert into a2a_gateway_migrations values (99)');
    await expect(openPostgresStore({ url })).rejects.toThrow('Upgrade the gateway');
  });

  test('a write that the database rejects fails alone, and its error does not quote it', async () => {
    const store = await openPostgresStore({ url: await server.createDatabase() });
    onTestFinished(() => store.close());
    const at = new Date();
    const record = {
      caller: 'c',
      taskType: null,
      agentId: null,
      contextId: null,
      status: null,
      awaitingApproval: false,
      priority: null,
      inputData: {},
      outputData: {},
      updatedBy: null,
      createdAt: at,
      updatedAt: at,
      completedAt: null,
    };
    const append = (partition: string, body: string) =>
      store.log.append({ partition, taskId: 't', seq: 1, body, record: { ...record, id: 't' } });
    const [before, bad, after] = await Promise.allSettled([
      append('a#1', '{}'),
      append('a#2', 'secret\0'),
      append('a#3', '{}'),
    ]);
    expect([before, after]).toMatchObject([{ value: true }, { value: true }]);
    expect(bad.status === 'rejected' && `${bad.reason.stack} ${JSON.stringify(bad.reason)}`).toMatch(
      /^(?!.*secret).*invalid byte/s,
    );
  });
});
