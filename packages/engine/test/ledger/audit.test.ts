import { hash } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import type { Store } from '../../src/store/index.ts';
import { createBackend, newTenant, startEngine } from '../tasks/rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

const rule = (when: string, then: string, approvers?: number) => ({ when, then, ...(approvers && { approvers }) });
const purchases = [
  rule('data.amount > 1000000', 'deny'),
  rule('data.amount >= 10000', 'ask', 2),
  rule('data.amount < 500', 'allow'),
];

function setUp(settings = {}) {
  const [as, backend] = [newTenant(), createBackend()];
  const engine = startEngine(store, backend, { settings });
  const tasks = engine.tasks(as());
  const records = async (request = {}) => (await engine.audit.list(as('olga', 'operator'), request)).records.reverse();
  return {
    ...{ as, backend, engine, tasks, records },
    deeds: async () => (await records()).map(({ actor, action }) => `${action} by ${actor}`).sort(),
    order: (amount: number, more = {}) => tasks.send({ parts: [{ type: 'data', data: { amount } }], ...more }),
    decide: (who: string, task, approved: boolean, reason?: string) =>
      engine.tasks(as(who, 'approver')).decide(task.id, task.pause.id, { approved, reason }),
    run: () => expect.poll(() => backend.runs.length).toBe(1),
  };
}

describe('decisions', () => {
  test('name the person and the action that was shown, and outlive the task', async () => {
    const t = setUp({ require_approval: true });
    const task = await t.tasks.send({ text: `Buy ${'chairs '.repeat(1000)}` });
    const { id: approvalId, action } = task.pause;
    await t.decide('maria', task, false, 'Too many');
    await t.engine.tasks(t.as('olga', 'operator')).remove(task.id);
    const shown = { action: action.slice(0, 2000), actionSha256: hash('sha256', action) };
    expect(await t.records({ target: task.id })).toMatchObject([
      {
        ...{ actor: 'maria', action: 'approval.denied', agentId: task.agentId },
        details: { approvalId, ...shown, caller: 'alice', reason: 'Too many' },
      },
      { actor: 'olga', action: 'task.deleted', details: { caller: 'alice' } },
    ]);
  });

  test('of people who answer at once on two replicas, only the one who decided is recorded', async () => {
    const t = setUp({ require_approval: true });
    const other = startEngine(store, t.backend, { settings: { require_approval: true } });
    const task = await t.tasks.send({ text: 'Buy' });
    await Promise.allSettled(
      ['a', 'b', 'c', 'd'].map((who, index) =>
        (index % 2 ? other : t.engine)
          .tasks(t.as(who, 'approver'))
          .decide(task.id, task.pause.id, { approved: index < 2 }),
      ),
    );
    const [{ outcome, by }] = (await t.tasks.get(task.id)).decisions;
    expect(await t.deeds()).toEqual([`approval.${outcome} by ${by}`]);
  });

  test('each vote is recorded, and a refused one is not', async () => {
    const t = setUp({ approval_rules: purchases });
    const task = await t.order(50_000);
    await t.decide('maria', task, true);
    await expect(t.decide('maria', task, true)).rejects.toThrow('already approved');
    await t.decide('noor', task, true);
    expect(await t.deeds()).toEqual(['approval.approved by noor', 'approval.voted by maria']);
    expect(await t.records({ actor: 'noor' })).toMatchObject([{ details: { approvedBy: ['maria', 'noor'] } }]);
    expect((await t.records({ actor: 'maria' }))[0].details.action).toContain('50000');
  });

  test('a lapse has no actor, and a cancel withdraws an open approval once', async () => {
    const lapsing = setUp({ require_approval: true, approval_timeout: 0.05 });
    await lapsing.tasks.send({ text: 'Buy' });
    await expect.poll(lapsing.deeds).toEqual(['approval.lapsed by null']);

    const t = setUp({ require_approval: true });
    const { id } = await t.tasks.send({ text: 'Buy' });
    await t.tasks.cancel(id);
    await t.tasks.cancel(id);
    expect(await t.deeds()).toEqual(['approval.withdrawn by alice', 'task.canceled by alice']);
  });

  test('compacting a log records none of them again', async () => {
    const t = setUp();
    const { id } = await t.tasks.send({ text: 'Tidy' });
    await t.run();
    for (const command of ['rm a', 'rm b']) {
      t.backend.runs[0].askApproval(command, command);
      await expect.poll(async () => (await t.tasks.get(id)).pause?.action).toBe(command);
      await t.decide('maria', await t.tasks.get(id), true);
      await expect.poll(() => t.backend.runs[0].replies.at(-1)?.pauseId).toBe(command);
    }
    t.backend.runs[0].push('Done', 'end');
    await t.tasks.wait(id);
    const log = await store.log.read({ partition: t.as().partition, taskId: id }, 0);
    expect(log.some(({ body }) => JSON.parse(body).compacts)).toBe(true);
    expect((await t.records()).map(({ details }) => details.action)).toEqual(['rm a', 'rm b']);
  });
});

describe("a rule's decisions", () => {
  const rulings = async (t) =>
    (await t.records())
      .map(({ actor, action, details }) => [actor, action, details.rule, JSON.parse(details.action).amount])
      .sort((a, b) => a[3] - b[3]);

  test('on new tasks and later messages are recorded, and a retry is not', async () => {
    const t = setUp({ approval_rules: purchases });
    const { id: taskId } = await t.order(12, { messageId: 'first' });
    await t.order(12, { messageId: 'first' });
    await t.order(13, { taskId, messageId: 'second' });
    await t.order(13, { taskId, messageId: 'second' });
    await t.order(700);
    await t.order(2e6);
    await expect(t.order(3e6, { taskId })).rejects.toMatchObject({ code: 'forbidden' });
    expect(await rulings(t)).toEqual([
      [null, 'request.allowed', 2, 12],
      [null, 'request.allowed', 2, 13],
      [null, 'request.denied', 0, 2e6],
      [null, 'request.denied', 0, 3e6],
    ]);
  });

  test('an allow that require_approval overrides decided nothing', async () => {
    const t = setUp({ approval_rules: purchases, require_approval: true });
    await t.order(12);
    expect(await t.records()).toEqual([]);
  });

  test("on a backend's approval name the rule", async () => {
    const t = setUp({ tool_approval_rules: [rule('false', 'allow'), rule('true', 'deny')] });
    await t.tasks.send({ text: 'Tidy' });
    await t.run();
    t.backend.runs[0].askApproval('1', 'rm -r /');
    await expect
      .poll(t.records)
      .toMatchObject([{ actor: null, action: 'approval.denied', details: { rule: 1, action: 'rm -r /' } }]);
  });
});

describe('the trail', () => {
  test('is paged without a gap or a repeat, and cut by time', async () => {
    const t = setUp();
    const operator = t.as('olga', 'operator');
    for (let index = 0; index < 45; index++) await t.engine.audit.record(operator, { action: 'x', target: `${index}` });
    const first = await t.engine.audit.list(operator, { limit: 30 });
    const second = await t.engine.audit.list(operator, { limit: 15, cursor: first.next });
    const all = [...first.records, ...second.records];
    expect([new Set(all.map(({ target }) => target)).size, second.next]).toEqual([45, undefined]);
    const { at } = all[20];
    expect(await t.records({ since: at })).toHaveLength(all.filter((record) => record.at >= at).length);
    expect(await t.records({ until: at })).toHaveLength(all.filter((record) => record.at < at).length);
  });

  test('ends a page of large records early', async () => {
    const t = setUp();
    const operator = t.as('olga', 'operator');
    const event = { action: 'x', target: 'y', details: { text: 'x'.repeat(250_000) } };
    for (let index = 0; index < 30; index++) await t.engine.audit.record(operator, event);
    const { records, next } = await t.engine.audit.list(operator);
    expect(records.length).toBeLessThan(30);
    expect(next).toBe(records.at(-1).id);
  });
});
