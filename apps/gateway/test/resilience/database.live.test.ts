import { startDatabaseLink } from '@a2a-gateway/testbed/database/database-link';
import { type PostgresServer, runSql, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { type FakeHermes, startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { hermesEnv, startForTest } from '../support/helpers.ts';
import { hasPgBouncer, startPgBouncer } from './pgbouncer.ts';
import { heldRun, logged, message, newPart, readiness, running, screenOf, script, tenant, whole } from './rig.ts';

const leaseMs = 2000;
let postgres: PostgresServer;
let hermes: FakeHermes;

beforeAll(async () => {
  [postgres, hermes] = await Promise.all([startPostgres(), startFakeHermes({ maxConcurrentRuns: 1000 })]);
  return () => Promise.all([postgres.close(), hermes.close()]);
});

const start = (env: object) =>
  startForTest({ env: { ...hermesEnv(hermes), A2A_LEASE_DURATION: String(leaseMs / 1000), ...env } });

async function startTwo(env: object) {
  const [a, b] = await Promise.all([start(env), start(env)]);
  const part = newPart();
  return { a, b, onA: tenant(a, part), onB: tenant(b, part) };
}

const listeners = (url: string) =>
  runSql(url, "select 1 from pg_stat_activity where datname = current_database() and query ilike 'listen %'");

test.each(['refuses', 'hangs'])('while the database %s for longer than a lease, nothing is lost', async (how) => {
  const url = await postgres.createDatabase();
  const link = await startDatabaseLink(url);
  onTestFinished(link.close);
  const { a, b, onA, onB } = await startTwo({ DATABASE_URL: how === 'hangs' ? link.url : url });
  const [endsDuring, endsAfter] = [heldRun(hermes), heldRun(hermes)];
  const tasks = await Promise.all(
    [endsDuring, endsAfter].flatMap(({ prompt }) => [onA, onB, onA, onB].map((replica) => replica.start(prompt))),
  );
  const chatty = await onA.start(script(hermes, { tokens: Array(600).fill('.'), everyMs: 50 }));
  for (const id of tasks) await onB.until(id, running);
  const [onOwner, elsewhere] = [await onA.subscribe(tasks[0]), await onB.subscribe(tasks[0])];

  if (how === 'hangs') link.hang();
  else await postgres.stop('crash');
  const downAt = Date.now();
  endsDuring.release();
  await expect.poll(() => screenOf(onOwner.events)).toEqual({ ...whole, state: 'working' });
  const refused = message(script(hermes, 'once'));
  const answers = await Promise.all([
    onA.send(refused),
    onA.rpc('GetTask', { id: chatty }),
    readiness(a),
    readiness(b),
  ]);
  console.info(`Refused after ${Date.now() - downAt} ms`);
  expect(answers).toMatchObject([{ status: 503 }, { status: 503 }, 503, 503]);
  await expect.poll(() => Date.now() - downAt).toBeGreaterThan(2 * leaseMs);

  if (how === 'hangs') link.resume();
  else await postgres.start();
  for (const { events } of [onOwner, elsewhere]) await expect.poll(() => screenOf(events)).toEqual(whole);
  await expect.poll(() => Promise.all([readiness(a), readiness(b)])).toEqual([200, 200]);
  await onB.until((await onB.send(refused)).result.task.id, { state: 'completed', answer: 'once' });
  await expect.poll(() => listeners(url)).toHaveLength(2);

  // Work that falls due shows that the replicas are claiming again, and so have passed the others by.
  await runSql(url, "insert into a2a_work (partition_key, task_id, due_at) values ('a2a#none', 'none', now())");
  await expect.poll(() => runSql(url, "select 1 from a2a_work where task_id = 'none'"), { interval: 200 }).toEqual([]);
  endsAfter.release();
  for (const id of tasks) await onA.until(id, whole);
  await onB.rpc('CancelTask', { id: chatty });
  expect([...logged(a, 'Took over'), ...logged(b, 'Took over')]).toEqual([]);
  expect([...endsDuring.runs(), ...endsAfter.runs()]).toHaveLength(8);
});

describe.skipIf(!hasPgBouncer)('behind PgBouncer in transaction mode', () => {
  test.each([
    { how: 'polling', login: 'superuser', listens: false },
    { how: 'a listener URL', login: 'owner', listens: true },
  ] as const)('replicas work together by $how, and tenants stay apart', async ({ login, listens }) => {
    const url = await postgres.createDatabase(login);
    const { a, b, onA, onB } = await startTwo({
      DATABASE_URL: await startPgBouncer(url),
      DATABASE_PGBOUNCER: 'true',
      ...(listens && { DATABASE_LISTEN_URL: url, A2A_POLL_INTERVAL: '3600' }),
    });
    await expect.poll(() => listeners(url)).toHaveLength(listens ? 2 : 0);

    const busy = Array.from({ length: 20 }, async (_, index) => {
      const caller = tenant(index % 2 ? a : b, newPart());
      expect(await caller.ask(`n${index}`)).toMatchObject({ state: 'completed', answer: `Echo: n${index}` });
      expect((await caller.rpc('ListTasks', {})).result.totalSize).toBe(1);
    });
    await Promise.all(busy);

    const end = Promise.withResolvers<void>();
    const prompt = script(hermes, { approval: 'rm a' }, 'before ', { wait: end.promise }, 'after');
    const id = await onA.start(prompt);
    const { events } = await onB.subscribe(id);
    await expect.poll(() => screenOf(events).state).toBe('input_required');
    await onB.send(message('approve', { taskId: id }));
    await expect.poll(() => screenOf(events)).toEqual(running);
    await a.kill();
    end.resolve();
    await expect.poll(() => screenOf(events)).toEqual(whole);
    expect(hermes.runsOf(prompt)).toMatchObject([{ approvals: [{ outcome: 'once' }] }]);
  });
});

test("GATEWAY_WORKERS runs several processes on one port, which finish a dead one's tasks", async () => {
  const gateway = await start({ DATABASE_URL: await postgres.createDatabase(), GATEWAY_WORKERS: '2' });
  const caller = tenant(gateway, newPart());
  const run = heldRun(hermes);
  const ids = await Promise.all(Array.from({ length: 12 }, () => caller.start(run.prompt)));
  for (const id of ids) await caller.until(id, running);
  const workers = logged(gateway, 'worker started').map(({ workerPid }) => workerPid as number);
  expect(workers).toHaveLength(2);

  process.kill(workers[0], 'SIGKILL');
  await expect.poll(() => logged(gateway, 'Took over').length).toBeGreaterThan(0);
  run.release();
  for (const id of ids) await caller.until(id, whole);
  expect(logged(gateway, 'Took over').length).toBeLessThan(ids.length);
  expect(run.runs()).toHaveLength(ids.length);
  await expect.poll(() => logged(gateway, 'worker started')).toHaveLength(3);
  expect(await gateway.stop()).toBe(0);
});

test('A2A_RETENTION_DAYS deletes a finished task, for a login that cannot see across partitions', async () => {
  const gateway = await start({ DATABASE_URL: await postgres.createDatabase('owner'), A2A_RETENTION_DAYS: '0.00001' });
  const caller = tenant(gateway, newPart());
  const [open, id] = [await caller.start(heldRun(hermes).prompt), await caller.start('hi')];
  await expect.poll(() => caller.rpc('GetTask', { id })).toMatchObject({ error: { code: -32001 } });
  await caller.until(open, running);
});
