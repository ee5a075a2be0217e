import { hasPostgres, type PostgresServer, runSql, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { openPostgresStore } from '../../src/index.ts';
import { mask, startRig } from '../management/rig.ts';
import { createLayout, layouts, oldTables } from './silvaengine-layouts.ts';

/** Every row of the old tables, read past row-level security. */
async function dump(url: string): Promise<object[]> {
  const asSuperuser = Object.assign(new URL(url), { username: 'postgres' }).href;
  const selects = oldTables.map((name) => `select '${name}' as name, partition_key, to_jsonb(t) as row from ${name} t`);
  const rows = await runSql(asSuperuser, selects.join(' union all '));
  return rows.filter(({ partition_key }) => String(partition_key).startsWith('a2a#'));
}

describe.skipIf(!hasPostgres)('a SilvaEngine database', () => {
  let server: PostgresServer;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server.close());

  const cases = layouts.flatMap((layout) => (['superuser', 'owner'] as const).map((login) => ({ layout, login })));
  it.each(cases)('is upgraded from the $layout layout by its $login', async ({ layout, login }) => {
    const url = await server.createDatabase(login);
    await runSql(url, createLayout(layout));
    const before = await dump(url);
    expect(before).toHaveLength(14);

    const [store, twin] = await Promise.all([openPostgresStore({ url }), openPostgresStore({ url })]);
    await twin.close();
    const recovery = vi.spyOn(store.log, 'claimDue');
    const rig = await startRig({ store });
    onTestFinished(async () => {
      await rig.close();
      await store.close();
    });
    await expect
      .poll(() => recovery.mock.settledResults[0], { timeout: 10_000 })
      .toEqual({ type: 'fulfilled', value: [] });
    expect(await dump(url)).toMatchObject(before);

    const { operator, alice } = rig.tenant('north');
    const { data, errors } = await operator.graphql(`{
      a2aAgent(agentId: "analyst") { metadata }
      a2aSetting(settingId: "defaults") { setting }
      a2aTask(taskId: "finished") { inputData outputData caller }
      a2aTaskList { total }
      a2aMessageList { a2aMessageList { payload } }
    }`);
    expect(errors).toBeUndefined();
    expect(data).toMatchObject({
      a2aAgent: { metadata: { hermes_api_key: mask } },
      a2aSetting: { setting: { region: 'north', smtp_password: mask } },
      a2aTask: { inputData: { user_query: 'Søk 😀 north' }, outputData: { content: '42' }, caller: null },
      a2aTaskList: { total: 3 },
      a2aMessageList: { a2aMessageList: [{ payload: { content: '42' } }] },
    });
    expect((await alice.graphql('{ a2aTaskList { total } }')).data.a2aTaskList.total).toBe(0);

    for (const [part, agent] of [
      ['north', 'analyst'],
      ['south', 'analyst'],
      ['south', 'bare'],
    ] as const) {
      const caller = rig.tenant(part).as({ subject: 'a subject longer than the old column allowed '.repeat(2) });
      expect(await caller.get(`tasks/${await caller.send('hi', { agent })}`)).toMatchObject({ answer: 'Echo: hi' });
    }
    expect(rig.hermes.turns.map(({ config }) => config)).toMatchObject([
      { hermes_api_url: 'http://north.test', hermes_api_key: 'north-key', hermes_timeout: 45 },
      { hermes_api_url: 'http://south.test', hermes_api_key: 'south-key' },
      { hermes_api_key: 'shared-key' },
    ]);
    const after = await dump(url);
    for (const old of before)
      expect(after).toContainEqual(expect.objectContaining({ row: expect.objectContaining(Reflect.get(old, 'row')) }));
    expect((await operator.api('PUT', 'agents/analyst', { name: 'Renamed' })).body.name).toBe('Renamed');
  });
});
