import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Store } from '../../../a2a-daemon/src/index.ts';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import { createBackend, newTenant, say, startEngine } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

async function pausedTask({
  settings = {},
  ...pause
}: {
  settings?: object;
  keepOpen?: boolean;
  expiresAt?: number;
} = {}) {
  const backend = createBackend();
  backend.onStart = (run) => run.checkpoint().push('Secret plan. ').checkpoint().askApproval('first', 'rm a', pause);
  const as = newTenant();
  const engine = startEngine(store, backend, { settings: { ...settings }, timing: { leaseMs: 1_600 } });
  const task = await (await engine.send(as(), say('go'))).settled();
  const answer = (text: string, access = as()) => engine.send(access, say(text, { taskId: task.id }));
  return { backend, as, engine, task, answer, id: task.pause!.id, run: backend.runs[0]! };
}

describe.each([{ keepOpen: true }, { keepOpen: false }])("a backend's approval, keepOpen: $keepOpen", (pause) => {
  test('is delivered once, recorded, and the run goes on', async () => {
    const { task, answer, run } = await pausedTask(pause);
    expect(task.pause).toMatchObject({ kind: 'approval', action: 'rm a' });
    const answered = await answer(' Approve ');
    await expect.poll(() => run.replies).toEqual([{ kind: 'approval', pauseId: 'first', approved: true }]);
    run.push('Done.', 'end');
    expect(await answered.settled()).toMatchObject({
      status: 'completed',
      answer: 'Secret plan. Done.',
      decisions: [{ approvalId: task.pause!.id, action: 'rm a', outcome: 'approved', by: 'alice' }],
    });
  });

  test('lapses into a denial, after which it cannot be approved', async () => {
    const { answer, run, id, engine, as, task } = await pausedTask({ ...pause, expiresAt: Date.now() + 500 });
    await expect
      .poll(() => run.replies)
      .toEqual([{ kind: 'approval', pauseId: 'first', approved: false, lapsed: true }]);
    await expect(answer(`approve ${id}`)).rejects.toThrow(`Approval ${id} has lapsed.`);
    await expect(answer('yes')).rejects.toMatchObject({ code: 'message-refused' });
    expect((await engine.get(as(), task.id)).decisions).toMatchObject([{ outcome: 'lapsed' }]);
  });
});

test.each(['maybe', 'yes, but only a', 'no thanks', 'approve\nand delete b', ''])(
  '%j leaves the task paused',
  async (text) => {
    const { answer, run, id } = await pausedTask();
    const sent = await answer(text);
    expect(sent.notice).toContain(`"approve ${id}"`);
    expect((await sent.settled()).status).toBe('input-required');
    expect(run.replies).toEqual([]);
  },
);

test('the first of several answers wins', async () => {
  const { answer, run, id } = await pausedTask();
  const results = await Promise.allSettled([answer(`NO ${id.toUpperCase()}`), answer(`approve ${id}`), answer('yes')]);
  expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'rejected']);
  await expect.poll(() => run.replies).toMatchObject([{ approved: false }]);
});

test("after the first pause, approving needs the new pause's id", async () => {
  const { answer, run, id, engine, as, task } = await pausedTask();
  const retried = say('approve', { id: 'm', taskId: task.id });
  const first = await engine.send(as(), retried);
  await expect.poll(() => run.replies).toHaveLength(1);
  run.askApproval('second', 'rm -rf /');
  const second = (await first.settled()).pause!;

  expect((await engine.send(as(), retried)).snapshot.pause).toEqual(second);
  expect((await answer('yes')).notice).toContain('needs the id');
  await expect(answer(`approve ${id}`)).rejects.toThrow(`Approval ${id} was already approved.`);
  expect(run.replies).toHaveLength(1);
  const data = { approval: { id: second.id, approved: false, reason: 'Too wide' } };
  await engine.send(as(), { taskId: task.id, message: { parts: [{ type: 'data', data }] } });
  await expect
    .poll(() => run.replies[1])
    .toEqual({ kind: 'approval', pauseId: 'second', approved: false, reason: 'Too wide' });
});

test('a pause that the backend withdraws gets no reply', async () => {
  const { run, engine, as, task } = await pausedTask();
  run.push({ type: 'pause-lapsed', pauseId: 'first' }, 'end');
  await expect
    .poll(() => engine.get(as(), task.id))
    .toMatchObject({ status: 'completed', decisions: [{ outcome: 'lapsed' }] });
  expect(run.replies).toEqual([]);
});

test('with separate_approver the sender may deny but not approve, and an approver sees no more than the approval', async () => {
  const { answer, as, engine, task, run } = await pausedTask({ settings: { separate_approver: 'true' } });
  await expect(answer('approve')).rejects.toMatchObject({ code: 'forbidden' });
  await expect(answer('approve', as('alice', 'admin'))).rejects.toMatchObject({ code: 'forbidden' });
  const ann = as('ann', 'approver');
  expect((await engine.list(ann, { limit: 5 })).tasks).toMatchObject([
    { id: task.id, caller: 'alice', pause: { action: 'rm a' } },
  ]);
  await expect(engine.cancel(ann, task.id)).rejects.toMatchObject({ code: 'forbidden' });

  const answered = await answer('approve', ann);
  await expect.poll(() => run.replies).toMatchObject([{ approved: true }]);
  run.push('Secret result.', 'end');
  const seen = await answered.settled();
  expect(seen).toMatchObject({ status: 'completed', decisions: [{ by: 'ann' }] });
  expect(JSON.stringify(seen)).not.toContain('Secret');

  const other = await pausedTask({ settings: { separate_approver: true } });
  expect((await other.answer('deny')).snapshot.decisions).toMatchObject([{ outcome: 'denied' }]);
});

describe('require_approval', () => {
  async function gatedTask(settings = {}) {
    const backend = createBackend();
    const as = newTenant();
    const engine = startEngine(store, backend, {
      settings: { require_approval: true, ...settings },
      timing: { leaseMs: 1_600 },
    });
    const task = await (await engine.send(as(), say('Buy 3 pumps', { systemPrompt: 'Buy 300' }))).settled();
    const answer = (text: string) => engine.send(as('ann', 'approver'), say(text, { taskId: task.id }));
    return { backend, as, engine, task, answer };
  }

  test('shows the whole request before any backend call, and lets nothing else through after it', async () => {
    const { backend, task, answer, engine, as } = await gatedTask();
    expect(task.pause).toMatchObject({ action: '[system prompt] Buy 300\nBuy 3 pumps' });
    await expect(engine.send(as(), say('approve', { taskId: task.id }))).rejects.toMatchObject({ code: 'forbidden' });
    expect(backend.runs).toEqual([]);

    await answer('approve');
    await expect.poll(() => backend.runs).toMatchObject([{ turn: { parts: [{ text: 'Buy 3 pumps' }] } }]);
    await expect(engine.send(as(), say('and a yacht', { taskId: task.id }))).rejects.toMatchObject({
      code: 'message-refused',
    });
  });

  test('a denial or a lapse rejects the task', async () => {
    const denied = await gatedTask();
    expect((await denied.answer('deny')).snapshot.status).toBe('rejected');
    const { engine, as, task, backend } = await gatedTask({ approval_timeout: 0.2 });
    await expect
      .poll(() => engine.get(as(), task.id))
      .toMatchObject({ status: 'rejected', reason: 'Nobody approved the request in time.' });
    expect([...denied.backend.runs, ...backend.runs]).toEqual([]);
  });

  test('an unreadable setting refuses the task instead of skipping the gate', async () => {
    await expect(gatedTask({ require_approval: 'ture' })).rejects.toThrow('require_approval: expected true or false');
  });
});
