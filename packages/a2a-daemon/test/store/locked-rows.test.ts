import { hasPostgres, type PostgresServer, runSql, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import postgres from 'postgres';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { entry, hour, newRef, writeLog } from '../../../engine/src/testing/fixtures.ts';
import { openPostgresStore } from '../../src/index.ts';

describe.skipIf(!hasPostgres)('appends', () => {
  let server: PostgresServer;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server.close());

  async function start() {
    const url = await server.createDatabase();
    const store = await openPostgresStore({ url });
    const other = postgres(url, { max: 1 });
    onTestFinished(async () => {
      await other.end();
      await store.close();
    });
    return { url, store, run: (script: string) => other.unsafe(script).simple() };
  }

  test('share the pool with reads, of which one partition’s keep half at most', async () => {
    const { url, store, run } = await start();
    await run('begin; lock table a2a_agents');
    const reads = Array.from({ length: 40 }, (_, index) => store.agents.get('a#busy', `agent${index}`));
    const waiting = "select count(*)::int from pg_stat_activity where wait_event_type = 'Lock'";
    await expect.poll(() => runSql(url, waiting)).toEqual([{ count: 5 }]);
    expect(await Promise.all(refs(20, 'key').map(({ taskId }) => store.keys.get('a#quiet', taskId)))).toHaveLength(20);
    expect(await runSql(url, waiting)).toEqual([{ count: 5 }]);
    await run('commit');
    expect(await Promise.all(reads)).toEqual(Array(40).fill(undefined));
  });

  const work = { owner: null, dueInMs: hour };
  const large = 'x'.repeat(300_000);
  const refs = (count: number, name: string) =>
    Array.from({ length: count }, (_, index) => newRef('a#busy', `${name}${index}`));

  test.each([
    "select from a2a_tasks where task_id like 'stuck%' for update",
    "update a2a_tasks set priority = 'high' where task_id like 'stuck%'",
  ])('wait for nothing but their own task, and keep no connection, during: %s', async (locking) => {
    const { url, store, run } = await start();
    const stuck = refs(30, 'stuck');
    await Promise.all(stuck.map((ref) => writeLog(store, ref, 1)));
    await run(`begin; ${locking}`);

    let settled = 0;
    const appends = stuck.map((ref, index) =>
      store.log.append(entry(ref, 2, index % 2 ? { body: large } : {})).finally(() => settled++),
    );
    expect(await Promise.all(stuck.map((ref) => store.log.append(entry(ref, 1))))).not.toContain(true);
    for (const ref of [newRef('a#busy', 'free'), newRef('a#quiet')]) {
      await writeLog(store, ref, 5, { body: large });
      expect(await runSql(url, 'select 1 from pg_locks where not granted')).toEqual([]);
    }
    expect(settled).toBe(0);
    await run('rollback');
    expect(await Promise.all(appends)).not.toContain(false);
  });

  test("outlast a lock on a task's lease, which fails no neighbour of the batch", async () => {
    const { store, run } = await start();
    const stuck = refs(3, 'stuck');
    await Promise.all(stuck.map((ref) => writeLog(store, ref, 1, { work })));
    await run('begin; select from a2a_work for update');
    let settled = 0;
    const appends = stuck.map((ref) => store.log.append(entry(ref, 2, { work })).finally(() => settled++));
    await Promise.all([newRef('a#busy', 'free'), newRef('a#quiet')].map((ref) => writeLog(store, ref, 3)));
    await expect(store.tasks.delete('a#busy', 'stuck0')).rejects.toMatchObject({ code: 'unavailable' });
    expect(settled).toBe(0);
    await run('rollback');
    expect(await Promise.all(appends)).toEqual([true, true, true]);
  });

  test.each([
    { count: 1_000, body: 'small' },
    { count: 30, body: large },
  ])("take turns by partition behind $count of one tenant's", async ({ count, body }) => {
    const { url, store } = await start();
    await Promise.all([...refs(count, 't'), newRef('a#quiet')].map((ref) => writeLog(store, ref, 1, { body })));
    // A row's xmin orders the transactions that wrote them.
    const [{ before } = {}] = await runSql(
      url,
      `select count(*)::int as before from a2a_tasks
       where xmin::text::int < (select xmin::text::int from a2a_tasks where partition_key = 'a#quiet')`,
    );
    expect(before).toBeLessThan(count / 2);
  });
});
