import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import { DaemonError } from '../../src/index.ts';
import type { Store } from '../../src/store/index.ts';
import { createBackend, newTenant, severable, startEngine } from '../tasks/rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

const prices = { price_per_task: 0.1, price_per_million_input_tokens: 3, price_per_million_output_tokens: 15 };
const report = (inputTokens: number, outputTokens: number) =>
  ({ type: 'usage', usage: { inputTokens, outputTokens } }) as const;

function setUp(options = {}, ownStore = store) {
  const [as, backend] = [newTenant(), createBackend()];
  const engine = startEngine(ownStore, backend, { settings: prices, ...options });
  const admin = as('root', 'admin');
  const tasks = engine.tasks(as());
  return {
    ...{ as, admin, backend, engine, tasks },
    total: async (of = engine) => (await of.usage.report(admin)).total,
    /** Runs a task whose backend takes these steps. */
    async play(...steps) {
      backend.onStart = (run) => run.checkpoint().push(...steps, 'end');
      return tasks.wait((await tasks.send({ text: 'Go' })).id);
    },
  };
}

describe('the ledger', () => {
  test('counts tokens and cost, charges a task only if it completes, and outlives it', async () => {
    const t = setUp();
    const done = await t.play(report(1000, 100), report(1000, 100), 'Done');
    await t.play(report(1000, 0), new Error('Broken'));
    await t.engine.tasks(t.admin).remove(done.id);
    expect(await t.total()).toEqual({
      ...{ tasks: 2, unknownTasks: 0, unpricedTasks: 0 },
      ...{ inputTokens: 3000, outputTokens: 200, cost: 0.112 },
    });
  });

  test('a run that reported nothing is unknown, and a task that never ran is not', async () => {
    const t = setUp({ settings: {}, agents: [{ id: 'gated', metadata: { require_approval: true } }] });
    await t.play('Done');
    await t.tasks.cancel((await t.tasks.send({ text: 'Go', agentId: 'gated' })).id);
    expect(await t.total()).toMatchObject({ tasks: 2, unknownTasks: 1, unpricedTasks: 2, cost: 0 });
  });

  test('no report, however odd, fails a task or takes from the sums', async () => {
    const t = setUp();
    for (const tokens of [-5, Number.NaN, 1.4, 1e300]) await t.play(report(tokens, 0), 'Done');
    expect(await t.total()).toMatchObject({ tasks: 4, unknownTasks: 2, inputTokens: 1e12 + 1 });
  });

  test('a retry on another replica counts once', async () => {
    const t = setUp();
    const replicas = [t.engine, startEngine(store, t.backend, { settings: prices })];
    await Promise.all([...replicas, ...replicas].map((of) => of.tasks(t.as()).send({ text: 'Go', messageId: 'm' })));
    expect(await t.total()).toMatchObject({ tasks: 1 });
  });

  test('tokens that a backend reports again after a takeover count once', async () => {
    const link = severable(store);
    const timing = { leaseMs: 400 };
    const t = setUp({ timing }, link.store);
    t.backend.onStart = (run) => run.checkpoint().push(report(10, 5));
    const { id } = await t.tasks.send({ text: 'Go' });
    await expect.poll(() => t.total()).toMatchObject({ inputTokens: 10 });
    link.cut();
    const heir = startEngine(store, t.backend, { timing });
    t.backend.runs[0].push(report(1, 1), 'Done', 'end');
    await heir.tasks(t.as()).wait(id);
    expect(await t.total(heir)).toMatchObject({ tasks: 1, inputTokens: 11, outputTokens: 6, cost: 0.100123 });
  });

  test('an open task keeps the price at which it was accepted', async () => {
    const t = setUp({ settings: {} });
    const price = (amount: number) =>
      t.engine.catalog.saveSetting(t.admin, { id: 'defaults', setting: { price_per_task: amount } });
    await price(1);
    const { id } = await t.tasks.send({ text: 'Go' });
    await price(20);
    await expect.poll(() => t.backend.runs.length).toBe(1);
    t.backend.runs[0].push('Done', 'end');
    await t.tasks.wait(id);
    await t.play('Done');
    expect(await t.total()).toMatchObject({ cost: 21 });
  });
});

describe('a budget', () => {
  const overBudget = { code: 'over-budget' };
  const isRefused = (sending: Promise<unknown>) =>
    sending.then(
      () => false,
      (error) => DaemonError.is(error, 'over-budget') || Promise.reject(error),
    );

  test('of tasks lets exactly that many of a burst in, and still answers their retries', async () => {
    const t = setUp();
    await t.engine.budgets.set(t.admin, { tasks: 5 });
    const burst = () =>
      Promise.all(Array.from({ length: 20 }, (_, n) => isRefused(t.tasks.send({ text: 'Go', messageId: `${n}` }))));
    const refused = await burst();
    expect(refused.filter((is) => !is)).toHaveLength(5);
    expect(await burst()).toEqual(refused);
    expect(await t.total()).toMatchObject({ tasks: 5 });
  });

  test('is not used up by retries', async () => {
    const t = setUp();
    await t.engine.budgets.set(t.admin, { tasks: 2 });
    for (const messageId of ['a', 'a', 'a', 'b']) await t.tasks.send({ text: 'Go', messageId });
    await expect(t.tasks.send({ text: 'Go' })).rejects.toMatchObject(overBudget);
  });

  test.each([
    ['tokens', 1100, '1100'],
    ['cost', 0.1, '0.1045'],
  ])('of %s refuses with the figures, and lets an open task finish', async (measure, limit, used) => {
    const t = setUp();
    const open = await t.tasks.send({ text: 'Go' });
    await expect.poll(() => t.backend.runs.length).toBe(1);
    await t.play(report(1000, 100), 'Done');
    const { resetsAt, spent } = await t.engine.budgets.set(t.admin, { [measure]: limit });
    expect([spent, resetsAt.toISOString().slice(7)]).toEqual([true, '-01T00:00:00.000Z']);
    const details = { budget: 'partition', measure, used, limit: String(limit), resetsAt: resetsAt.toISOString() };
    await expect(t.tasks.send({ text: 'More' })).rejects.toMatchObject({ ...overBudget, details });

    await t.tasks.send({ taskId: open.id, text: 'And this' });
    t.backend.runs[0].push('Done', 'end');
    expect(await t.tasks.wait(open.id)).toMatchObject({ status: 'completed' });
    await t.engine.budgets.remove(t.admin);
    await t.tasks.send({ text: 'More' });
  });

  test("reaches another replica, which counts the first one's tasks", async () => {
    const t = setUp();
    const other = startEngine(store, t.backend).tasks(t.as());
    await other.send({ text: 'Go', messageId: 'before' });
    await t.tasks.send({ text: 'Go' });
    await t.engine.budgets.set(t.admin, { tasks: 2 });
    await expect.poll(() => isRefused(other.send({ text: 'Go' })), { interval: 300, timeout: 10_000 }).toBe(true);
    await other.send({ text: 'Go', messageId: 'before' });
  });

  test("of a key holds that key alone, and no other tenant's", async () => {
    const t = setUp();
    const operator = t.as('olga', 'operator');
    const { record } = await t.engine.keys.create(operator, { name: 'app', role: 'caller' });
    await t.engine.budgets.set(operator, { tasks: 1 }, record.id);
    const send = (as) => t.engine.tasks(as(`key:app/${record.id}`)).send({ text: 'Go' });
    await t.tasks.send({ text: 'Go' });
    await send(t.as);
    await expect(send(t.as)).rejects.toMatchObject({ details: { budget: 'key', used: '1' } });
    await t.tasks.send({ text: 'Go' });
    await send(newTenant());
  });

  test('starts again with the month', async () => {
    const t = setUp({}, { ...store, now: undefined });
    await t.play('Done');
    const { resetsAt } = await t.engine.budgets.set(t.admin, { tasks: 1 });
    await expect(t.tasks.send({ text: 'Go' })).rejects.toMatchObject(overBudget);
    vi.useFakeTimers({ toFake: ['Date'], now: resetsAt, shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    await expect.poll(() => isRefused(t.tasks.send({ text: 'Go' })), { timeout: 10_000 }).toBe(false);
    await expect(t.tasks.send({ text: 'Go' })).rejects.toMatchObject(overBudget);
  });
});
