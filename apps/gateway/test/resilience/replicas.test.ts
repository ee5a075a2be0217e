import { hasPostgres, runSql, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { type GatewayProcess, startGatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';
import { type FakeHermes, startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { beforeAll, describe, expect, test } from 'vitest';
import { hermesEnv } from '../support/helpers.ts';
import { heldRun, logged, message, newPart, readiness, running, screenOf, script, tenant, whole } from './rig.ts';

const rateLimit = 160;

describe.skipIf(!hasPostgres)('two gateway processes', () => {
  let hermes: FakeHermes;
  let url: string;
  let a: GatewayProcess;
  let b: GatewayProcess;

  beforeAll(async () => {
    const postgres = await startPostgres();
    hermes = await startFakeHermes({ maxConcurrentRuns: 1000 });
    url = await postgres.createDatabase();
    const env = {
      ...hermesEnv(hermes),
      HERMES_MODEL: 'hermes-agent',
      DATABASE_URL: url,
      A2A_LEASE_DURATION: '2',
      A2A_SHUTDOWN_GRACE: '3',
      A2A_MAX_ACTIVE_TASKS_PER_PARTITION: '20',
      GATEWAY_RATE_LIMIT: String(rateLimit),
      GATEWAY_RATE_WINDOW: '3600',
    };
    [a, b] = await Promise.all([startGatewayProcess({ env }), startGatewayProcess({ env })]);
    return async () => {
      await Promise.all([a.kill(), b.kill(), hermes.close()]);
      await postgres.close();
    };
  });

  function both(options = {}, part = newPart()) {
    return { onA: tenant(a, part, options), onB: tenant(b, part, options), part };
  }

  test('that start together migrate once', async () => {
    const rows = await runSql(url, 'select count(distinct applied_at)::int as times from a2a_gateway_migrations');
    expect(rows).toEqual([{ times: 1 }]);
  });

  test("one lists, follows, approves and cancels the other's task, and has it in its feed", async () => {
    const { onA, onB } = both();
    const feed = await onB.feed();
    const id = await onA.start(script(hermes, { approval: 'rm a' }, 'one ', 'two', { wait: 60_000 }));
    const { events } = await onB.subscribe(id);
    await onB.until(id, { approval: { action: 'rm a' } });
    await onB.send(message('approve', { taskId: id }));
    await expect.poll(() => screenOf(events)).toEqual({ state: 'working', answer: 'one two' });
    expect((await onB.rpc('ListTasks', {})).result.tasks).toMatchObject([{ id }]);

    await onB.rpc('CancelTask', { id });
    await expect
      .poll(() => hermes.runs.at(-1))
      .toMatchObject({ status: 'cancelled', approvals: [{ outcome: 'once' }] });
    await expect.poll(() => feed.events.at(-1)).toMatchObject({ task_id: id, state: 'canceled' });
    expect(feed.events.map(({ artifact }) => artifact?.text ?? '').join('')).toBe('one two');
  });

  test('an agent and a setting changed on one take effect on the other', async () => {
    const { onA, onB } = both({ role: 'admin', agentId: 'shop' });
    async function modelUsed() {
      const prompt = script(hermes, 'ok');
      await onB.ask(prompt);
      return hermes.runsOf(prompt)[0]?.body.model;
    }
    const usedModel = expect.poll(modelUsed, { interval: 200 });
    expect(await modelUsed()).toBeUndefined();
    await onA.api('PUT', 'agents/shop', { metadata: {} });
    await usedModel.toBe('hermes-agent');
    await onA.api('PUT', 'defaults', { settings: { hermes_model: 'second' } });
    await usedModel.toBe('second');
    await onA.api('PUT', 'agents/shop', { status: 'inactive' });
    await usedModel.toBeUndefined();
  });

  test('share a rate limit', async () => {
    const { onA, onB } = both();
    let served = 0;
    for (const replica of [onA, onB, onA]) {
      const calls = Array.from({ length: rateLimit / 2 }, () => replica.rpc('GetTask', { id: 'none' }));
      served += (await Promise.all(calls)).filter(({ status }) => status !== 429).length;
    }
    expect(served).toBeLessThanOrEqual(rateLimit);
    // A replica may keep up to a tenth in reserve.
    expect(served).toBeGreaterThanOrEqual(rateLimit * 0.9);
    expect(await both().onA.ask('hi')).toMatchObject({ state: 'completed' });
  });

  test("a tenant's flood is refused at its limit, and another's work goes on", async () => {
    const { onA: flooder } = both();
    const { prompt, release, runs } = heldRun(hermes);
    const flood = Promise.all(Array.from({ length: 80 }, () => flooder.send(message(prompt))));
    expect(await both().onA.ask('hi')).toMatchObject({ state: 'completed' });
    const refused = (await flood).filter(({ status }) => status === 429);
    expect(refused).toHaveLength(60);
    expect(refused[0].error.message).toContain('limit of 20 active tasks');
    expect(await both().onA.ask('hi')).toMatchObject({ state: 'completed' });
    await expect.poll(runs).toHaveLength(20);
    release();
    await expect.poll(() => flooder.ask('hi'), { interval: 200 }).toMatchObject({ state: 'completed' });
  });

  test('a corrupt log row costs only its own task', async () => {
    const { onA, onB, part } = both();
    const [bad, good] = [await onA.start('one'), await onA.start('two')];
    for (const id of [bad, good]) await onB.until(id, { state: 'completed' });
    await runSql(
      url,
      `update a2a_task_log set body = '{"cut off' where task_id = '${bad}' and seq > 1;
       insert into a2a_work (partition_key, task_id, due_at) values ('a2a#${part}', '${bad}', now() - interval '1 day')`,
    );
    await expect.poll(() => [a, b].flatMap((replica) => logged(replica, 'Could not take over'))).not.toEqual([]);
    expect((await onB.rpc('GetTask', { id: bad })).error).toMatchObject({ code: -32603 });
    expect((await onB.rpc('ListTasks', {})).result.tasks).toMatchObject([{ id: good }]);
    expect(await both().onB.ask('hi')).toMatchObject({ state: 'completed' });
    // The row stays, so the takeovers in the next tests happen beside it.
  });

  test('one that was frozen past its lease cannot write', async () => {
    const { onA, onB } = both();
    const run = heldRun(hermes);
    const id = await onA.start(run.prompt);
    const seenOnA = await onA.subscribe(id);
    await onB.until(id, running);
    a.freeze();
    // The end of the run waits in the frozen process's socket, so it wakes with a result to store.
    run.release();
    await onB.until(id, whole);
    const log = () => runSql(url, `select seq, body from a2a_task_log where task_id = '${id}' order by seq`);
    const settled = await log();

    a.thaw();
    await expect.poll(() => seenOnA.ended).toBe(true);
    expect(screenOf(seenOnA.events)).toEqual(whole);
    expect(await onA.get(id)).toMatchObject(whole);
    expect(await log()).toEqual(settled);
    expect(run.runs()).toHaveLength(1);
  });

  test('SIGTERM stops taking work, lets a run finish, and hands over one that does not', async () => {
    const { onA, onB } = both();
    const [short, long] = [heldRun(hermes), heldRun(hermes)];
    const ids = [await onA.start(short.prompt), await onA.start(long.prompt)];
    for (const id of ids) await onB.until(id, running);

    const exited = a.stop();
    await expect.poll(() => readiness(a)).toBe(503);
    expect((await onA.send(message('more'))).status).toBe(503);
    short.release();
    await onB.until(ids[0], whole);
    expect(short.runs()).toMatchObject([{ polls: 0 }]);

    expect(await exited).toBe(0);
    long.release();
    await onB.until(ids[1], whole);
    expect(long.runs()).toMatchObject([{ stops: 0 }]);
    // That is logged only for a task whose lease had to expire.
    expect(logged(b, 'Took over').map(({ taskId }) => taskId)).not.toContain(ids[1]);
  });
});
