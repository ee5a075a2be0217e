import { afterAll, beforeAll, expect, test } from 'vitest';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import type { Store } from '../../src/store/index.ts';
import { createBackend, newTenant, startEngine } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

const idsOf = ({ tasks }) => tasks.map(({ id }) => id);

test('a search finds an id, a caller or a preview, among the tasks that one may see', async () => {
  const as = newTenant();
  const engine = startEngine(store, createBackend());
  const chairs = await engine.tasks(as('alice')).send({ text: 'Order 40 Chairs' });
  const desks = await engine.tasks(as('bob')).send({ text: 'Order 100% oak desks' });
  const olga = engine.tasks(as('olga', 'operator'));
  for (const search of ['chairs', 'ALICE', chairs.id.slice(0, 13)])
    expect(idsOf(await olga.list({ search }))).toEqual([chairs.id]);
  expect(idsOf(await olga.list({ search: '%' }))).toEqual([desks.id]);
  expect(idsOf(await olga.list({ caller: 'bob' }))).toEqual([desks.id]);
  expect(idsOf(await engine.tasks(as('alice')).list({ search: 'order' }))).toEqual([chairs.id]);
  expect(await engine.tasks(as('alice')).list({ caller: 'bob' })).toEqual({ tasks: [], total: 0 });
});

test('approvals are paged by deadline, and a dry run says who may approve', async () => {
  const backend = createBackend();
  const minutes = [30, 10, 40, 20];
  backend.onStart = (run) => {
    const left = minutes[backend.runs.length];
    run.checkpoint().askApproval('p', `in ${left}`, { expiresAt: Date.now() + left * 60_000 });
  };
  const as = newTenant();
  const engine = startEngine(store, backend);
  const tasks = engine.tasks(as());
  for (const _ of minutes) await tasks.wait((await tasks.send({ text: 'Go' })).id);
  const first = await tasks.approvals({ order: 'deadline', limit: 3 });
  const second = await tasks.approvals({ order: 'deadline', limit: 3, after: first.next });
  const approvals = [...first.approvals, ...second.approvals];
  expect(approvals.map(({ action }) => action)).toEqual(['in 10', 'in 20', 'in 30', 'in 40']);
  expect(second.next).toBeUndefined();
  await expect(tasks.list({ order: 'deadline' })).rejects.toMatchObject({ code: 'invalid-request' });

  const [{ taskId, id }] = approvals;
  expect(await tasks.whyNotApprove(taskId, id)).toBeUndefined();
  expect(await engine.tasks(as('alice', 'caller', { mayApprove: false })).whyNotApprove(taskId, id)).toMatch('approve');
  expect(await tasks.get(taskId)).toMatchObject({ status: 'input-required', decisions: [] });
  await expect(engine.tasks(as('eve')).whyNotApprove(taskId, id)).rejects.toMatchObject({ code: 'task-not-found' });
});

test('another replica reads where each reply fell, and a long run keeps its failed steps', async () => {
  const backend = createBackend();
  const ask = (id: string) =>
    ({ type: 'pause', keepOpen: true, pause: { kind: 'question', id, parts: [{ type: 'text', text: id }] } }) as const;
  backend.onStart = (run) => run.checkpoint().push('One. ', ask('Colour?'));
  const alice = newTenant()();
  const tasks = startEngine(store, backend).tasks(alice);
  const { id } = await tasks.send({ text: 'Paint' });
  await tasks.wait(id);
  await tasks.send({ taskId: id, text: 'blue' });
  const [run] = backend.runs;
  await expect.poll(() => run.replies).toHaveLength(1);
  for (let step = 0; step < 250; step += 1)
    run.push({
      type: 'progress',
      progress: { kind: 'tool', tool: `t${step}`, status: step === 3 ? 'failed' : 'completed' },
    });
  run.push('Two.', 'end');
  await tasks.wait(id);

  const task = await startEngine(store, backend).tasks(alice).get(id);
  expect(task.places).toMatchObject([
    { answerOffset: 0 },
    { answerOffset: 5, answers: { parts: [{ text: 'Colour?' }] } },
  ]);
  expect([task.progress.length, task.progressOmitted]).toEqual([200, 50]);
  expect([task.progress[0], task.progress.at(-1)]).toMatchObject([{ tool: 't3' }, { tool: 't249' }]);
});
