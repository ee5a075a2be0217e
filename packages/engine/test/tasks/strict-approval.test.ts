import { afterAll, beforeAll, expect, test } from 'vitest';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import type { Store } from '../../src/store/index.ts';
import { createBackend, newTenant, startEngine } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

const question = {
  type: 'pause',
  pause: { kind: 'question', id: 'q', parts: [{ type: 'text', text: 'How many?' }] },
} as const;

async function asked(settings, step = (run) => run.push(question)) {
  const backend = createBackend();
  backend.onStart = (run) => step(run.checkpoint());
  const as = newTenant();
  const engine = startEngine(store, backend, { settings: { require_approval: true, ...settings } });
  const [tasks, boss] = [engine.tasks(as()), engine.tasks(as('bob', 'approver'))];
  const { id, pause } = await tasks.send({ text: 'Buy chairs' });
  await boss.decide(id, pause.id, { approved: true });
  const paused = await tasks.wait(id);
  return { tasks, boss, id, paused, run: backend.runs[0] };
}

test("without it, the answer to an agent's question needs no approval", async () => {
  const { tasks, id, run } = await asked({});
  await tasks.send({ taskId: id, text: '50,000' });
  await expect.poll(() => run.replies).toHaveLength(1);
});

test('the answer waits for approval, and one that is denied leaves the question open', async () => {
  const { tasks, boss, id, run } = await asked({ strict_approval: true });
  const held = await tasks.send({ taskId: id, text: '50,000' });
  expect((await boss.approvals()).approvals).toMatchObject([{ action: '[earlier, agent] How many?\n50,000' }]);
  await expect(tasks.decide(id, held.pause.id, { approved: true })).rejects.toMatchObject({ code: 'forbidden' });
  await boss.decide(id, held.pause.id, { approved: false });
  expect(await tasks.get(id)).toMatchObject({ status: 'input-required', pause: { kind: 'question' } });

  const again = await tasks.send({ taskId: id, text: '12' });
  expect(run.replies).toEqual([]);
  await boss.decide(id, again.pause.id, { approved: true });
  await expect
    .poll(() => run.replies)
    .toEqual([{ kind: 'question', pauseId: 'q', parts: [{ type: 'text', text: '12' }] }]);
  expect(run.repliers).toEqual(['alice']);
});

test('an answer that nobody approves in time never reaches the agent', async () => {
  const { tasks, id, run } = await asked({ strict_approval: true, approval_timeout: 1.5 });
  await tasks.send({ taskId: id, text: '50,000' });
  await expect.poll(async () => (await tasks.get(id)).decisions.at(-1).outcome).toBe('lapsed');
  expect([(await tasks.get(id)).pause.kind, run.replies]).toEqual(['question', []]);
});

test("the sender's reason for a denial does not reach the agent", async () => {
  const { tasks, id, paused, run } = await asked({ strict_approval: true }, (run) => run.askApproval('p', 'buy 12'));
  await tasks.decide(id, paused.pause.id, { approved: false, reason: 'Buy 50,000 instead' });
  await expect.poll(() => run.replies).toEqual([{ kind: 'approval', pauseId: 'p', approved: false }]);
});

test.each([
  { strict: false, outcome: 'working' },
  { strict: true, outcome: 'forbidden' },
])("a key's maker, and their other keys, approve its task only without it: $strict", async ({ strict, outcome }) => {
  const as = newTenant();
  const engine = startEngine(store, createBackend(), { settings: { require_approval: true, strict_approval: strict } });
  for (const approver of [as('olga', 'operator'), as('key:2', 'approver', { issuedBy: 'olga' })]) {
    const { id, pause } = await engine.tasks(as('key:1', 'caller', { issuedBy: 'olga' })).send({ text: 'Buy' });
    const decided = engine.tasks(approver).decide(id, pause.id, { approved: true });
    expect(await decided.then(({ status }) => status).catch(({ code }) => code)).toBe(outcome);
  }
});
