import { hasPostgres, type PostgresServer, runSql, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import postgres from 'postgres';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openPostgresStore } from '../../src/index.ts';
import { migrations } from '../../src/store/sql/migrations.ts';
import { schemaVersions, tenantTables, work } from '../../src/store/sql/schema.ts';
import { firstReleaseStarts } from './first-release.ts';
import { ddlOf } from './schema-ddl.ts';

/** Every column, key, index and policy, in PostgreSQL's own words. */
async function catalogOf(url: string) {
  const facts = await runSql(
    url,
    `select concat_ws(' ', table_name, column_name, data_type, character_maximum_length, is_nullable, column_default) as fact
       from information_schema.columns where table_schema = 'public'
     union all select concat_ws(' ', conrelid::regclass, pg_get_constraintdef(oid))
       from pg_constraint where connamespace = 'public'::regnamespace
     union all select indexdef from pg_indexes where schemaname = 'public'
     union all select policy::text from pg_policies as policy
     union all select concat_ws(' ', relname, relkind, relrowsecurity, relforcerowsecurity)
       from pg_class where relnamespace = 'public'::regnamespace
     order by 1`,
  );
  return facts.map(({ fact }) => fact);
}

describe.skipIf(!hasPostgres)('migrations', () => {
  let server: PostgresServer;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server.close());

  const start = async (url: string, migrate = true) => (await openPostgresStore({ url, migrate })).close();

  async function ofFirstRelease() {
    const url = await server.createDatabase('owner');
    await runSql(
      url,
      `create table a2a_gateway_migrations (version integer primary key, applied_at timestamptz not null default now());
       ${migrations[0]}
       insert into a2a_gateway_migrations (version) values (1)`,
    );
    return url;
  }

  test('make exactly what the Drizzle schema declares, from nothing or from the first release', async () => {
    const declared = await server.createDatabase();
    await runSql(declared, [...tenantTables, work, schemaVersions].map(ddlOf).join(';\n'));
    const wanted = await catalogOf(declared);
    expect(wanted).toContainEqual(expect.stringMatching(/a2a_task_log,tenant_isolation.*app\.tenant_id/));
    for (const url of [await server.createDatabase(), await ofFirstRelease()]) {
      expect(await catalogOf(url)).not.toEqual(wanted);
      await start(url);
      expect(await catalogOf(url)).toEqual(wanted);
    }
  });

  test('leave a database on which the first release starts', async () => {
    const url = await ofFirstRelease();
    await expect(start(url, false)).rejects.toThrow(`has schema version 1 and needs ${migrations.length}`);
    await Promise.all([start(url), start(url)]);
    await start(url, false);
    expect(await firstReleaseStarts(url)).toBe(true);
    await runSql(url, 'insert into a2a_gateway_migrations (version) values (2)');
    expect(await firstReleaseStarts(url)).toBe(false);
  });

  test('of a later release that only add neither stop this one nor are undone by it', async () => {
    const url = await server.createDatabase();
    await start(url);
    await runSql(url, 'alter table a2a_tasks add later text; update a2a_gateway_migrations set applied = 99');
    await start(url);
    await start(url, false);
    expect(await runSql(url, 'select applied from a2a_gateway_migrations')).toEqual([{ applied: 99 }]);
  });

  test('let replicas serve while a backup holds a table, and run when it ends', async () => {
    const url = await ofFirstRelease();
    const backup = postgres(url, { max: 1 });
    onTestFinished(() => backup.end());
    await backup.unsafe('begin; lock a2a_tasks in access share mode').simple();
    const started = start(url);
    await expect.poll(() => runSql(url, 'select 1 from pg_locks where not granted')).toHaveLength(1);
    expect(await runSql(url, 'select task_id from a2a_tasks')).toEqual([]);
    await backup.unsafe('commit');
    await started;
    await start(url, false);
  });
});
