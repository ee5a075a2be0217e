import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import type { Store } from '../../src/store/index.ts';
import { createBackend, newTenant, severable, startEngine } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

test('a host sends, watches, approves and waits', async () => {
  const backend = createBackend();
  backend.onStart = (run) =>
    run.checkpoint().push('Checking. ', {
      type: 'pause',
      keepOpen: true,
      pause: { kind: 'approval', id: 'p', description: 'Buy', action: 'buy(40)', tool: 'buy', arguments: { n: 40 } },
    });
  const as = newTenant();
  const engine = startEngine(store, backend);
  const tasks = engine.tasks(as());
  const { id } = await tasks.send({ text: 'Order 40 chairs' });
  const watched = Array.fromAsync(tasks.watch(id));
  expect(await tasks.wait(id)).toMatchObject({ status: 'input-required', answer: 'Checking. ' });

  const boss = engine.tasks(as('bob', 'approver'));
  const { approvals } = await boss.approvals();
  expect(approvals).toMatchObject([{ taskId: id, caller: 'alice', tool: 'buy', arguments: { n: 40 } }]);
  await expect(boss.decide(id, 'x1', { approved: true })).rejects.toMatchObject({ code: 'message-refused' });
  await boss.decide(id, approvals[0].id, { approved: true });
  await expect.poll(() => backend.runs[0].repliers).toEqual(['bob']);
  backend.runs[0].push('Ordered.', 'end');

  expect(await tasks.wait(id)).toMatchObject({ status: 'completed', answer: 'Checking. Ordered.' });
  const updates = await watched;
  expect(updates.map((update) => (update.type === 'text' ? update.text : '')).join('')).toBe('Checking. Ordered.');
  expect(updates.at(-1)).toMatchObject({ type: 'status', task: { status: 'completed' } });
  await expect(engine.tasks(as('eve')).get(id)).rejects.toMatchObject({ code: 'task-not-found' });
});

test("a principal is refused in another tenant's partition, and in the engine's own", () => {
  const engine = startEngine(store, createBackend());
  const { principal } = newTenant()();
  expect(() => engine.tasks({ partition: 'a2a#other', principal })).toThrow(/may not use a2a#other/);
  expect(() => engine.tasks({ partition: '#partitions', principal: { ...principal, role: 'admin' } })).toThrow(
    /partition/,
  );
});

test('an approval that a cancel withdrew says who did', async () => {
  const as = newTenant();
  const engine = startEngine(store, createBackend(), { settings: { require_approval: true } });
  const { id } = await engine.tasks(as()).send({ text: 'Buy' });
  const { decisions } = await engine.cancel(as('olga', 'operator'), id);
  expect(decisions).toMatchObject([
    { outcome: 'lapsed', withdrawn: true, by: 'olga', reason: 'The task was canceled.' },
  ]);
});

describe('admit', () => {
  test('refuses with its reason, and nothing is stored', async () => {
    const as = newTenant();
    const admit = ({ metadata }) => (metadata.plan === 'paid' ? undefined : { refuse: 'Upgrade your plan.' });
    const tasks = startEngine(store, createBackend(), { hooks: { admit } }).tasks(as());
    await expect(tasks.send({ text: 'hi' })).rejects.toMatchObject({
      code: 'forbidden',
      message: 'Upgrade your plan.',
    });
    expect((await tasks.list()).total).toBe(0);

    const { id } = await tasks.send({ text: 'hi', metadata: { plan: 'paid' } });
    await expect(tasks.send({ taskId: id, text: 'more' })).rejects.toMatchObject({ code: 'forbidden' });
  });

  test.each([false, 'no'])('that returns %j does not let the task through', async (returned) => {
    const tasks = startEngine(store, createBackend(), { hooks: { admit: () => returned as never } }).tasks(
      newTenant()(),
    );
    await expect(tasks.send({ text: 'hi' })).rejects.toThrow(/must return nothing/);
    expect((await tasks.list()).total).toBe(0);
  });
});

describe('onTaskFinished', () => {
  test('is called for every way to end, and again after it throws', async () => {
    const backend = createBackend();
    backend.onStart = (run) =>
      run.turn.parts[0].text === 'ok' ? run.push('Done', 'end') : run.push(new Error('Broken'));
    const as = newTenant();
    const heard = [];
    const onTaskFinished = ({ partition, status }) => {
      if (partition !== as().partition) return;
      heard.push(status);
      if (heard.length === 1) throw new Error('The shop is down');
    };
    const agents = [{ id: 'gated', metadata: { require_approval: true } }];
    const engine = startEngine(store, backend, { hooks: { onTaskFinished }, agents });
    const tasks = engine.tasks(as());
    const done = await tasks.send({ text: 'ok' });
    await expect.poll(() => heard).toEqual(['completed', 'completed']);
    await tasks.send({ text: 'bad' });
    await tasks.cancel((await tasks.send({ agentId: 'gated', text: 'ok' })).id);
    const denied = await tasks.send({ agentId: 'gated', text: 'ok' });
    await tasks.decide(denied.id, denied.pause.id, { approved: false });
    await expect.poll(() => heard.slice(2).sort()).toEqual(['canceled', 'failed', 'rejected']);
    await engine.remove(as('olga', 'operator'), done.id);
  });

  test('is called by another replica when the first dies in it', async () => {
    const backend = createBackend();
    backend.onStart = (run) => run.push('Done', 'end');
    const as = newTenant();
    const [link, called] = [severable(store), Promise.withResolvers<void>()];
    const timing = { leaseMs: 400 };
    const hang = () => new Promise(() => called.resolve());
    const { id } = await startEngine(link.store, backend, { hooks: { onTaskFinished: hang }, timing })
      .tasks(as())
      .send({ text: 'hi' });
    await called.promise;
    link.cut();

    const heard = [];
    startEngine(store, backend, { hooks: { onTaskFinished: (task) => heard.push(task) }, timing });
    await expect.poll(() => heard).toContainEqual(expect.objectContaining({ id, answer: 'Done' }));
  });
});

test('a task with an event of a later release is left to others, and nothing of it is changed', async () => {
  const as = newTenant();
  const logged = [];
  const logger = { debug() {}, warn() {}, error() {}, info: (_, message) => logged.push(message) };
  const options = { settings: { require_approval: true }, timing: { leaseMs: 400 }, logger };
  const tasks = startEngine(store, createBackend(), options).tasks(as());
  const { id } = await tasks.send({ text: 'hi' });
  const ref = { partition: as().partition, taskId: id };
  const body = JSON.stringify({ id: 'later', events: [{ type: 'from-the-future' }] });
  await store.log.append({ ...ref, seq: 2, body, work: { owner: null, dueInMs: 0 } });

  await expect.poll(() => logged).toContain('Left a task to a replica of a newer release');
  await expect(tasks.get(id)).rejects.toMatchObject({
    code: 'unavailable',
    message: expect.stringMatching(/newer release/),
  });
  await expect(tasks.cancel(id)).rejects.toMatchObject({ code: 'unavailable' });
  expect((await tasks.list({ detail: 'whole' })).tasks).toEqual([]);
  expect(await store.log.read(ref, 1)).toEqual([{ seq: 2, body }]);
});
