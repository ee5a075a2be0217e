import { setTimeout as sleep } from 'node:timers/promises';
import { startDatabaseLink } from '@a2a-gateway/testbed/database/database-link';
import { startPostgresPair } from '@a2a-gateway/testbed/database/postgres-pair';
import { hasPostgres, runSql, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { expect, onTestFinished, test } from 'vitest';
import { newRef, writeLog } from '../../../engine/src/testing/fixtures.ts';
import { openPostgresStore, type PostgresStoreOptions } from '../../src/index.ts';

const leaseMs = 6_000;

test.skipIf(!hasPostgres)('a lease ends early only when its owner is gone', async () => {
  const server = await startPostgres();
  const url = await server.createDatabase('owner');
  const [briefly, forGood] = [await startDatabaseLink(url), await startDatabaseLink(url)];
  await using closing = new AsyncDisposableStack();
  onTestFinished(() => server.close());
  for (const link of [briefly, forGood]) closing.defer(link.close);
  const named = async () =>
    (await runSql(url, "select 1 from pg_stat_activity where application_name like 'a2a-gateway %'")).length;

  async function replica(owner: string, options: Partial<PostgresStoreOptions> = {}) {
    const store = closing.adopt(await openPostgresStore({ url, ...options }), (open) => open.close());
    store.watch?.(() => {});
    const ref = newRef('a#b', owner);
    return {
      store,
      sweep: () => store.log.claimDue({ owner, leaseMs, limit: 100 }),
      lease: () => writeLog(store, ref, 1, { work: { owner, dueInMs: leaseMs } }),
      renew: () => store.log.renew({ owner, leaseMs, tasks: [ref] }),
    };
  }
  const observer = await replica('observer');
  const owners = {
    killed: await replica('killed'),
    frozen: await replica('frozen'),
    reconnected: await replica('reconnected', { url: briefly.url }),
    renewing: await replica('renewing', { listenUrl: forGood.url }),
    pooled: await replica('pooled', { pooled: true }),
    renamed: await replica('renamed', { url: `${url}?application_name=mine` }),
    firstRelease: await replica('firstRelease'),
  };
  await expect.poll(named).toBe(6);
  for (const { sweep } of [observer, ...Object.values(owners)]) await sweep();
  await Promise.all(Object.values(owners).map(({ lease }) => lease()));
  // This is how the first release renews a lease that it has taken over.
  await runSql(url, "update a2a_work set owner = 'firstRelease' where task_id = 'firstRelease'");
  const leases = await runSql(url, 'select task_id, due_at from a2a_work');
  const expiry = new Map(leases.map((row) => [row.task_id, Number(row.due_at)]));

  briefly.drop();
  forGood.drop();
  await Promise.all(
    [owners.killed, owners.pooled, owners.renamed, owners.firstRelease].map(({ store }) => store.close()),
  );
  await expect.poll(named, { interval: 10 }).toBe(2);
  await observer.sweep();
  briefly.resume();

  const taken: Record<string, string> = {};
  for (let round = 0; Object.keys(taken).length < 6; round++) {
    if (round % 5 === 0) await owners.renewing.renew();
    for (const { taskId } of await observer.sweep())
      taken[taskId] ??= Date.now() < Number(expiry.get(taskId)) ? 'early' : 'expired';
    await sleep(50);
  }
  expect(taken).toEqual({
    killed: 'early',
    frozen: 'expired',
    reconnected: 'expired',
    pooled: 'expired',
    renamed: 'expired',
    firstRelease: 'expired',
  });
});

test.skipIf(!hasPostgres)(
  'a failover that fails no query is still reported, before any work is given out',
  async () => {
    const pair = await startPostgresPair();
    onTestFinished(() => pair.close());
    const store = await openPostgresStore({ url: await pair.createDatabase() });
    onTestFinished(() => store.close());
    const claim = () => store.log.claimDue({ owner: 'other', leaseMs: 600_000, limit: 10 });
    expect(await claim()).toEqual([]);
    await writeLog(store, newRef(), 1, { work: { owner: null, dueInMs: 0 } });
    await pair.lag();
    await pair.failOver();
    await expect.poll(() => store.ping().then(() => 'up')).toBe('up');
    await expect(claim()).rejects.toMatchObject({
      code: 'unavailable',
      cause: { message: expect.stringContaining('replaced') },
    });
    expect(await claim()).toEqual([]);
  },
);
