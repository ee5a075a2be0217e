import {
  freePort,
  hasPostgres,
  type PostgresServer,
  runSql,
  startPostgres,
} from '@a2a-gateway/testbed/database/postgres-server';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openPostgresStore } from '../../src/index.ts';

describe.skipIf(!hasPostgres)('a database URL', () => {
  let server: PostgresServer;
  let url: string;
  beforeAll(async () => {
    server = await startPostgres();
    url = await server.createDatabase('owner');
  });
  afterAll(() => server.close());

  async function open(given: string, options = {}) {
    const store = await openPostgresStore({ url: given, ...options });
    onTestFinished(() => store.close());
    await store.ping();
    return store;
  }

  test.each([
    'keepalives=1&keepalives_idle=30&keepalives_interval=10&keepalives_count=5&tcp_user_timeout=9000',
    'gssencmode=disable&krbsrvname=postgres&sslcompression=0&sslsni=1&sslmode=prefer&sslcertmode=allow',
    'schema=public&connection_limit=1&pool_timeout=20&connect_timeout=15',
    'supa=base-pooler.x&workaround=supabase-pooler.vercel&uselibpqcompat=true',
    'target_session_attrs=any&load_balance_hosts=random&fallback_application_name=x',
    'target_session_attrs=read-write&ssl_min_protocol_version=TLSv1.2&channel_binding=prefer',
  ])('may have %s', (query) => open(`${url}?${query}`));

  test('may list hosts, of which the first is down, or give an address for a name', async () => {
    await open(url.replace('@', `@127.0.0.1:${await freePort()},`));
    await open(`${url.replace('127.0.0.1', 'localhost')}?hostaddr=127.0.0.1`);
  });

  test('with pgbouncer=true is taken for a pooler, unless the option says otherwise', async () => {
    expect((await open(`${url}?pgbouncer=true`)).watch).toBeUndefined();
    expect((await open(`${url}?pgbouncer=true`, { pooled: false })).watch).toBeDefined();
  });

  test.each([
    ['schema=My%20Agents', 'My Agents'],
    ['options=-c%20search_path%3Dagents', 'agents'],
    ['search_path=agents', 'agents'],
  ])('with %s keeps the tables there', async (query, schema) => {
    const own = await server.createDatabase();
    await runSql(own, `create schema "${schema}"`);
    await open(`${own}?${query}`);
    const found = await runSql(own, "select schemaname from pg_tables where tablename = 'a2a_tasks'");
    expect(found).toEqual([{ schemaname: schema }]);
  });

  test('cannot change the encoding', async () => {
    const store = await open(`${url}?client_encoding=LATIN1`);
    const at = new Date();
    await store.settings.put('a#a', { id: 'é', setting: null, updatedBy: null, createdAt: at, updatedAt: at });
    const rows = await runSql(url, "set app.tenant_id = 'a#a'; select setting_id from a2a_settings");
    expect(rows).toEqual([{ setting_id: 'é' }]);
  });

  test.each(['sslmode=require', 'sslmode=no-verify', 'requiressl=1', 'sslaccept=strict'])(
    'with %s never connects in the clear',
    (query) => expect(open(`${url}?${query}`)).rejects.toThrow('does not support SSL'),
  );

  test.each([
    ['gssencmode=require', 'has gssencmode=require, which'],
    ['target_session_attrs=standby', 'has target_session_attrs=standby, which'],
    ['sslcrl=revoked.pem', 'has sslcrl, which'],
    ['sslpassword=secret', 'has sslpassword, which'],
    ['pgbouncer=true&schema=agents', 'has schema with pgbouncer=true, which'],
    ['hostaddr=127.0.0.1&sslmode=verify-full', 'has hostaddr with sslmode=verify-full, which'],
    ['keepalvies=1', '"keepalvies"'],
  ])('with %s is refused by name', (query, message) => expect(open(`${url}?${query}`)).rejects.toThrow(message));
});
