import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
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

function setUp(overrides = {}, options = {}) {
  const hosts = createHosts(overrides);
  const as = newTenant();
  const engine = startEngine(store, hosts, options);
  const admin = as('root', 'admin');
  const [a, b] = [hosts.addHost('a'), hosts.addHost('b')];
  const tasks = engine.tasks(as());
  return {
    ...{ hosts, as, engine, admin, a, b, tasks },
    save: (metadata, by = admin) => engine.catalog.saveAgent(by, { id: 'buyer', metadata }),
    saveDefaults: (setting) => engine.catalog.saveSetting(admin, { id: 'defaults', setting }),
    remove: () => engine.catalog.deleteAgent(admin, 'buyer'),
    async start(status = 'working') {
      const { id } = await tasks.send({ agentId: 'buyer', text: 'Buy' });
      await expect.poll(() => tasks.get(id)).toMatchObject({ status });
      return tasks.get(id);
    },
  };
}

const moves = {
  'its address changes': { before: (t) => t.save(at(t.a)), move: (t) => t.save(at(t.b)) },
  'the default address changes': {
    before: (t) => t.saveDefaults(at(t.a)).then(() => t.save({})),
    move: (t) => t.saveDefaults(at(t.b)),
  },
  'it is deleted': { before: (t) => t.save(at(t.a)), move: (t) => t.remove() },
  'it is deleted and its id used again': {
    before: (t) => t.save(at(t.a)),
    move: (t) => t.remove().then(() => t.save(at(t.b))),
  },
  'its member leaves the pool': {
    before: (t) => t.save({ backends: [{ id: 'one', ...at(t.a) }] }),
    move: (t) => t.save({ backends: [{ id: 'one', ...at(t.b) }] }),
  },
};

describe.each(Object.entries(moves))('when %s', (_name, { before, move }) => {
  test("another replica's cancel, answer and resume reach the run's own backend", async () => {
    const t = setUp();
    await before(t);
    const running = await t.start();
    t.a.onStart = (run) => run.checkpoint().askApproval('p', 'pay', { keepOpen: false });
    const paused = await t.start('input-required');
    await move(t);
    await t.engine.drain();

    const tasks = startEngine(store, t.hosts).tasks(t.as());
    await tasks.cancel(running.id);
    await tasks.decide(paused.id, paused.pause.id, { approved: true });
    await expect.poll(() => [t.a.runs[0].cancels, t.a.runs[1].repliers]).toEqual([1, ['alice']]);
    t.a.runs[1].push('Paid.', 'end');
    expect(await tasks.wait(paused.id)).toMatchObject({ status: 'completed', answer: 'Paid.' });
    expect(t.b.keysSeen).not.toContain(t.a.key);
    expect(t.b.runs).toEqual([]);
    const log = JSON.stringify(await store.log.read({ partition: t.as().partition, taskId: paused.id }, 0));
    expect(log).not.toMatch(/key-a|\.invalid/);
  });
});

test('the reply that starts a new turn goes to the backend that asked, and a later message to the new one', async () => {
  const t = setUp({ answer: undefined });
  await t.save(at(t.a));
  t.a.onStart = (run) => (run.turn.reply ? run.checkpoint() : run.askApproval('p', 'pay'));
  const { id, pause } = await t.start('input-required');
  await t.save(at(t.b));
  await t.tasks.decide(id, pause.id, { approved: true });
  await t.tasks.send({ taskId: id, text: 'And a desk' });
  await expect.poll(() => t.a.runs).toHaveLength(2);
  t.a.runs[1].push('end');
  await expect.poll(() => t.b.runs[0]?.turn.parts).toEqual([{ type: 'text', text: 'And a desk' }]);
});

test('a key that is rotated on another replica applies at once', async () => {
  const t = setUp();
  await t.save(at(t.a));
  const { id } = await t.start();
  t.a.key = 'rotated';
  await startEngine(store, t.hosts).catalog.saveAgent(t.admin, { id: 'buyer', metadata: at(t.a) });
  await t.tasks.cancel(id);
  await expect.poll(() => t.a.runs[0].cancels).toBe(1);
  expect(t.a.keysSeen).toEqual(['key-a', 'rotated']);
});

test("a task says so when nothing is left of its backend's settings", async () => {
  const t = setUp();
  const first = startEngine(store, t.hosts, { settings: at(t.a) });
  await t.engine.drain();
  t.a.onStart = (run) => run.checkpoint().askApproval('p', 'pay', { keepOpen: false });
  const { id } = await first.tasks(t.as()).wait((await first.tasks(t.as()).send({ text: 'Buy' })).id);
  await first.drain();

  const tasks = startEngine(store, t.hosts, { settings: at(t.b) }).tasks(t.as());
  await tasks.cancel(id);
  await expect.poll(async () => (await tasks.get(id)).reason).toMatch(/may still be going.*can no longer be reached/);
  expect(t.b.keysSeen).toEqual([]);
});

test("a backend's old settings go a day after the last task that could need them", async () => {
  const t = setUp();
  const sweeper = startEngine(
    { ...store, now: undefined, countRate: async () => ({ count: 1, resetsInMs: 0 }) },
    t.hosts,
    { onDemand: true },
  );
  const sweepAfter = async (hours: number) => {
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + hours * 3_600_000 });
    await sweeper.runDueWork(AbortSignal.timeout(200));
    vi.useRealTimers();
  };
  onTestFinished(() => void vi.useRealTimers());
  const kept = () => t.engine.agents.findRetired(t.as().partition, 'buyer', digest);
  await t.save(at(t.a));
  const { digest } = (await t.engine.agents.find(t.as().partition, 'buyer')).backend;
  const question = { type: 'pause', pause: { kind: 'question', id: 'q', parts: [] } } as const;
  t.a.onStart = (run) => run.checkpoint().push(question);
  const { id } = await t.start('input-required');
  await t.remove();
  await t.engine.drain();

  await sweepAfter(30);
  expect(await kept()).toBeDefined();
  await sweeper.tasks(t.as()).cancel(id);
  await expect.poll(() => t.a.runs[0].cancels).toBe(1);
  await sweepAfter(60);
  expect(await kept()).toBeUndefined();
});

describe('deleting an agent', () => {
  test('ends its tasks that have not started, which never run on a later agent with its id', async () => {
    const t = setUp();
    await t.save({ ...at(t.a), require_approval: true });
    const { id } = await t.start('input-required');
    await t.remove();
    const reason = 'The agent "buyer" was removed while the task was open.';
    expect(await t.tasks.get(id)).toMatchObject({
      ...{ status: 'failed', reason, by: 'root' },
      decisions: [{ outcome: 'lapsed', withdrawn: true, by: 'root', reason }],
    });
    expect((await t.engine.tasks(t.admin).approvals()).approvals).toEqual([]);
  });

  test('through a replica that ends none still keeps them from the next agent', async () => {
    const t = setUp();
    await t.save({ ...at(t.a), require_approval: true });
    const { id, pause } = await t.start('input-required');
    await store.agents.delete(t.as().partition, 'buyer');
    await t.save(at(t.b));
    await t.engine.tasks(t.admin).decide(id, pause.id, { approved: true });
    expect(await t.tasks.wait(id)).toMatchObject({ status: 'failed', reason: expect.stringContaining('was removed') });
    expect(t.b.tries).toBe(0);
  });

  test('lets its run finish, but not take more messages', async () => {
    const t = setUp();
    await t.save(at(t.a));
    const { id } = await t.start();
    await t.remove();
    await expect(t.tasks.send({ taskId: id, text: 'More' })).rejects.toThrow(/takes no more messages/);
    t.a.runs[0].push('Done.', 'end');
    expect(await t.tasks.wait(id)).toMatchObject({ status: 'completed' });
  });
});

describe("an agent's own key with an inherited address", () => {
  const refusal = expect.stringMatching(/inherited url has changed, and key is never sent to a new address/);

  test.each(['saved', 'imported'])(
    'is not sent to a new default address until it is entered again, when %s',
    async (how) => {
      const t = setUp();
      await t.saveDefaults({ url: t.a.url });
      const row = await t.save({ key: t.a.key });
      if (how === 'imported') await store.agents.put(t.as().partition, { ...row, metadata: { key: 'older' } });
      await t.saveDefaults({ url: t.b.url });

      expect(await t.start('failed')).toMatchObject({ reason: refusal });
      await expect(
        t.engine.catalog.previewAgent(t.admin, { id: 'buyer', metadata: { key: mask } }),
      ).rejects.toMatchObject({ message: refusal });
      const [entry] = await t.engine.catalog.entries(t.admin, 'buyer');
      expect(await checkHealth(entry.agent, 1, console)).toEqual({ status: 'misconfigured', detail: refusal });
      expect(t.b.keysSeen).toEqual([]);

      t.b.key = t.a.key;
      await t.save({ key: t.a.key });
      await t.start();
      expect(t.b.runs).toHaveLength(1);
    },
  );

  test("is not sent to the environment's new address, nor is the defaults' key", async () => {
    const t = setUp();
    const first = startEngine(store, t.hosts, { settings: { url: t.a.url } });
    await first.catalog.saveAgent(t.admin, { id: 'buyer', metadata: { key: t.a.key } });
    await first.catalog.saveSetting(t.admin, { id: 'defaults', setting: { key: t.a.key } });
    const tasks = startEngine(store, t.hosts, { settings: { url: t.b.url } }).tasks(t.as());
    for (const agentId of ['buyer', undefined])
      expect(await tasks.wait((await tasks.send({ agentId, text: 'Buy' })).id)).toMatchObject({ reason: refusal });
    expect(t.b.keysSeen).toEqual([]);
  });

  test("of a built-in agent is not sent to a tenant's address", async () => {
    const t = setUp();
    const engine = startEngine(store, t.hosts, {
      settings: { url: t.a.url },
      agents: [{ id: 'buyer', metadata: { key: t.a.key } }],
    });
    await engine.catalog.saveSetting(t.admin, { id: 'defaults', setting: at(t.b) });
    const tasks = engine.tasks(t.as());
    expect(await tasks.wait((await tasks.send({ agentId: 'buyer', text: 'Buy' })).id)).toMatchObject({
      reason: refusal,
    });
  });
});
