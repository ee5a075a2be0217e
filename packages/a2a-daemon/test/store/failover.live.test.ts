import type { TaskRef } from '@a2a-gateway/engine/store';
import { setReadOnly, startPostgresPair } from '@a2a-gateway/testbed/database/postgres-pair';
import { hasPostgres, runSql } from '@a2a-gateway/testbed/database/postgres-server';
import { expect, onTestFinished, test } from 'vitest';
import { bodies, entry, newRef, writeLog } from '../../../engine/src/testing/fixtures.ts';
import { createDaemon, openPostgresStore, type Store } from '../../src/index.ts';

async function open(url: string) {
  const store = await openPostgresStore({ url });
  onTestFinished(() => store.close());
  return store;
}

const outcome = (call: Promise<unknown>) => call.then(String, (error) => error.message);
const pings = (store: Store) => Promise.all(Array.from({ length: 10 }, () => outcome(store.ping())));

test.skipIf(!hasPostgres)('a store that was left on a demoted server finds the new primary', async () => {
  const pair = await startPostgresPair();
  onTestFinished(pair.close);
  const url = await pair.createDatabase('owner');
  const [store, other] = [await open(url), await open(url)];
  const heard: TaskRef[] = [];
  store.watch?.((refs) => heard.push(...refs));
  const daemon = createDaemon({ store: other, handlers: [] });
  onTestFinished(daemon.close);
  const ref = newRef();
  await writeLog(store, ref, 1);

  // A list of hosts may name the standby first.
  await pair.lag();
  const hosts = [pair.standby, pair.primary].map(({ port }) => `127.0.0.1:${port}`).join();
  const listed = await open(url.replace(/127\.0\.0\.1:\d+/, hosts));
  expect(await listed.log.append(entry(ref, 2, { body: 'lost in the failover' }))).toBe(true);

  await setReadOnly(pair.primary, true);
  await expect.poll(() => outcome(daemon.ready())).toContain('The database is read-only');
  await expect.poll(() => outcome(store.log.append(entry(ref, 9)))).toContain('The database is read-only');

  await pair.failOver('read-only');
  for (const each of [store, other, listed]) await expect.poll(() => pings(each)).toEqual(Array(10).fill('undefined'));
  await daemon.ready();
  expect(await bodies(store, ref)).toEqual(['entry 1']);
  const listeners = () => runSql(url, "select 1 from pg_stat_activity where query ilike 'listen %'");
  await expect.poll(listeners).toHaveLength(2);
  heard.length = 0;
  expect(await other.log.append(entry(ref, 2))).toBe(true);
  await expect.poll(() => heard).toEqual([ref]);
});
