import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import { checkHealth, mask } from '../../src/index.ts';
import type { Store } from '../../src/store/index.ts';
import { newTenant, startEngine } from '../tasks/rig.ts';
import { at, createHosts } from './hosts.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

function setUp(slots?: number) {
  const hosts = createHosts();
  const as = newTenant();
  const engine = startEngine(store, hosts);
  const [a, b] = [hosts.addHost('a', slots), hosts.addHost('b', slots)];
  const tasks = engine.tasks(as());
  const send = (contextId?: string, through = tasks) => through.send({ agentId: 'buyer', text: 'Buy', contextId });
  return {
    ...{ hosts, as, engine, a, b, tasks, send },
    members: (more = {}) => [
      { id: 'a', ...at(a), ...more.a },
      { id: 'b', ...at(b), ...more.b },
    ],
    save: (metadata, role = 'admin') => engine.catalog.saveAgent(as('root', role), { id: 'buyer', metadata }),
    answerAtOnce() {
      for (const host of [a, b]) host.onStart = (run) => run.push('ok', 'end');
    },
    ask: async (contextId?: string, through = tasks) => through.wait((await send(contextId, through)).id),
  };
}

describe('a backend that goes away', () => {
  test('is waited for if it has worked, on any replica, and every task then runs once', async () => {
    const t = setUp();
    t.answerAtOnce();
    await t.save(at(t.a));
    await t.ask();
    t.a.isDown = true;
    const other = startEngine(store, t.hosts).tasks(t.as());
    const sent = await Promise.all(Array.from({ length: 8 }, () => t.send(undefined, other)));
    await expect.poll(() => t.a.tries).toBeGreaterThan(2);
    t.a.isDown = false;
    for (const { id } of sent) expect(await other.wait(id)).toMatchObject({ status: 'completed' });
    expect(t.a.runs).toHaveLength(9);
  });

  test('fails all its tasks after backend_wait, not one after another', async () => {
    const t = setUp();
    t.answerAtOnce();
    await t.save({ ...at(t.a), backend_wait: 0.5 });
    await t.ask();
    t.a.isDown = true;
    t.a.retryAfterMs = 3_600_000;
    const ended = await Promise.all(Array.from({ length: 30 }, () => t.ask()));
    expect(new Set(ended.map(({ reason }) => reason))).toEqual(new Set(['Cannot connect. Check url.']));
    for (const { at, changes } of ended) expect(at - changes[0].at).toBeGreaterThanOrEqual(500);
  });

  test('fails at once if it never worked, unless it says when to come back', async () => {
    const t = setUp();
    t.answerAtOnce();
    t.a.isDown = true;
    await t.save(at(t.a));
    expect(await t.ask()).toMatchObject({ status: 'failed', reason: 'Cannot connect. Check url.' });
    expect(t.a.tries).toBe(1);

    t.a.retryAfterMs = 10;
    const asked = t.ask();
    await expect.poll(() => t.a.tries).toBeGreaterThan(2);
    t.a.isDown = false;
    expect(await asked).toMatchObject({ status: 'completed' });
  });

  test('lets its waiting tasks go to the address that an admin then sets', async () => {
    const t = setUp();
    t.answerAtOnce();
    await t.save(at(t.a));
    await t.ask();
    t.a.isDown = true;
    const asked = Array.from({ length: 30 }, () => t.ask());
    await expect.poll(async () => (await t.tasks.list({ status: 'submitted' })).total).toBe(30);
    await t.save(at(t.b));
    await Promise.all(asked);
    expect(t.b.runs).toHaveLength(30);
  });
});

describe('a pool', () => {
  test('fills every member, queues the rest, and starts it where a slot frees', async () => {
    const t = setUp(2);
    await t.save({ backends: t.members() });
    await Promise.all(Array.from({ length: 5 }, () => t.send()));
    await expect.poll(() => [t.a.runs.length, t.b.runs.length]).toEqual([2, 2]);
    t.b.runs[0].push('end');
    await expect.poll(() => [t.a.runs.length, t.b.runs.length]).toEqual([2, 3]);
  });

  test('keeps a conversation on its member from any replica, while that is up and not draining', async () => {
    const t = setUp();
    t.answerAtOnce();
    const contexts = ['c1', 'c2', 'c3', 'c4', 'c5', 'c6'];
    const membersOf = async (through = t.tasks) =>
      new Set((await Promise.all(contexts.map((id) => t.ask(id, through)))).map(({ member }) => member));
    await t.save({ backends: t.members({ b: { draining: true } }) });
    expect(await membersOf()).toEqual(new Set(['a']));
    await t.save({ backends: t.members() });
    expect(await membersOf(startEngine(store, t.hosts).tasks(t.as()))).toEqual(new Set(['a']));

    t.a.isDown = true;
    expect(await membersOf()).toEqual(new Set(['b']));
    const up = () => Object.fromEntries(t.engine.poolMembers().map(({ member, up }) => [member, up]));
    expect(up()).toEqual({ a: false, b: true });
    t.a.isDown = false;
    await expect.poll(up).toEqual({ a: true, b: true });
    expect(await membersOf()).toEqual(new Set(['b']));
    await t.save({ backends: t.members({ b: { draining: true } }) }, 'operator');
    expect(await membersOf()).toEqual(new Set(['a']));
  });

  test('lets a draining member finish and stop its runs', async () => {
    const t = setUp();
    await t.save({ backends: t.members({ b: { draining: true } }) });
    const [first, second] = [await t.send(), await t.send()];
    await expect.poll(() => t.a.runs).toHaveLength(2);
    await t.save({ backends: t.members({ a: { draining: true } }) });
    await t.tasks.cancel(first.id);
    const runOf = ({ id }) => t.a.runs.find(({ turn }) => turn.taskId === id);
    runOf(second).push('end');
    expect(await t.tasks.wait(second.id)).toMatchObject({ status: 'completed', member: 'a' });
    await expect.poll(() => runOf(first).cancels).toBe(1);
  });

  test('sends nothing to a member that refuses its key, and names it in a health check', async () => {
    const t = setUp();
    t.answerAtOnce();
    await t.save({ backends: t.members({ a: { key: 'wrong' } }) });
    await Promise.all(Array.from({ length: 8 }, () => t.ask()));
    expect(t.b.runs).toHaveLength(8);
    const health = await checkHealth(await t.engine.agents.find(t.as().partition, 'buyer'), 1, console);
    expect(health).toMatchObject({ status: 'unauthorized', detail: 'Pool member a: The key was refused.' });
  });

  test.each([
    [(t) => ({ key: 'shared', backends: t.members({ b: { key: null } }) }), /Pool member b: .*key is not set/],
    [(t) => ({ url: t.a.url, backends: t.members({ b: { url: null } }) }), /Pool member b: It needs its own url/],
    [(t) => ({ backends: t.members({ b: { id: 'a' } }) }), /two members have one id/],
    [(t) => ({ backends: t.members({ b: { draining: 'soon' } }) }), /backends.1.draining/],
  ])('is refused when a member is incomplete or unclear (%#)', async (metadata, problem) => {
    const t = setUp();
    await expect(t.save(metadata(t))).rejects.toThrow(problem);
  });

  test("restores a member's mask by its id and address, not by its place", async () => {
    const t = setUp();
    const { metadata } = await t.save({ backends: t.members() });
    expect(metadata.backends.map(({ key }) => key)).toEqual([mask, mask]);
    await t.save({ backends: metadata.backends.toReversed() }, 'operator');
    expect((await store.agents.get(t.as().partition, 'buyer')).metadata.backends).toEqual(t.members().toReversed());
    for (const changed of [{ url: t.a.url }, { id: 'c' }])
      await expect(t.save({ backends: [{ ...metadata.backends[1], ...changed }] })).rejects.toThrow(/no such secret/);
  });

  test("is an admin's: an operator cannot make one, and one that was stored earlier waits for an admin", async () => {
    const t = setUp();
    t.answerAtOnce();
    const row = await t.save(at(t.a));
    const planted = { ...at(t.a), backends: [{ id: 'b', ...at(t.b) }] };
    await expect(t.save(planted, 'operator')).rejects.toMatchObject({ code: 'forbidden' });
    await store.agents.put(t.as().partition, { ...row, metadata: planted });
    await t.save({ ...planted, description: 'Edited' }, 'operator');
    await t.ask();
    expect([t.a.runs.length, t.b.keysSeen]).toEqual([1, []]);
    const [{ warnings }] = await t.engine.catalog.entries(t.as('root', 'admin'), 'buyer');
    expect(warnings).toEqual([expect.stringContaining('not used until an admin')]);

    await t.save(planted);
    expect(await t.ask()).toMatchObject({ member: 'b' });
    const asDefaults = t.engine.catalog.saveSetting(t.as('root', 'admin'), { id: 'defaults', setting: planted });
    await expect(asDefaults).rejects.toThrow(/A pool is not inherited/);
  });
});

test("a backend's slots go round the partitions, whichever replica they wait on", async () => {
  const hosts = createHosts();
  const host = hosts.addHost('shared', 4);
  const [big, small] = [newTenant()(), newTenant()()];
  const mostInLine = [0, 0];
  const [first, second] = [0, 1].map((replica) => {
    const list = async (partition, ...rest) => {
      const rows = await store.settings.list(partition, ...rest);
      if (partition.startsWith('#line')) mostInLine[replica] = Math.max(mostInLine[replica], rows.length);
      return rows;
    };
    return startEngine({ ...store, exclusive: false, settings: { ...store.settings, list } }, hosts, {
      settings: at(host),
    });
  });
  await Promise.all(Array.from({ length: 40 }, () => first.tasks(big).send({ text: 'big' })));
  await expect.poll(() => host.runs).toHaveLength(4);
  await second.tasks(small).send({ text: 'small' });
  await expect.poll(() => mostInLine).toEqual([2, 2]);

  const hasRun = () => host.runs.some(({ turn }) => turn.partition === small.partition);
  while (!hasRun() && host.runs.length < 40) {
    const started = host.runs.length;
    host.openRuns()[0].push('end');
    await expect.poll(() => host.runs.length, { interval: 5 }).toBeGreaterThan(started);
  }
  expect(host.runs.length).toBeLessThanOrEqual(7);
  for (const engine of [first, second]) await engine.drain();
});
