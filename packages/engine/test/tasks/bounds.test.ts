import { beforeEach, describe, expect, test } from 'vitest';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import { createMemoryBudget } from '../../../gateway-core/src/index.ts';
import type { Store } from '../../src/store/index.ts';
import { createBackend, newTenant, severable, startEngine } from './rig.ts';

// Each test has a database of its own, as an engine takes over whatever another has left.
let store: Store;
beforeEach(async () => {
  store = await openTestStore();
  return () => store.close();
});

const large = 'x'.repeat(200_000);
const timing = { leaseMs: 400 };

describe('memory', () => {
  test('a full partition is refused new work, can still approve and cancel, and leaves room for others', async () => {
    const backend = createBackend();
    const memory = createMemoryBudget({ bytes: 3_000_000 });
    const agents = [{ id: 'gated', metadata: { require_approval: true } }];
    const engine = startEngine(store, backend, { memory, agents, timing });
    const as = newTenant();
    const tasks = engine.tasks(as());
    const gated = [
      await tasks.send({ agentId: 'gated', text: large }),
      await tasks.send({ agentId: 'gated', text: large }),
    ];
    const running = [];
    const fill = async () => {
      for (;;) running.push(await tasks.send({ text: large }));
    };
    await expect(fill()).rejects.toMatchObject({ code: 'overloaded' });
    expect(running).toHaveLength(4);
    await expect(tasks.get(gated[0].id)).rejects.toMatchObject({ code: 'overloaded' });
    await engine.tasks(newTenant()()).send({ text: 'A neighbour' });

    const boss = engine.tasks(as('bob', 'approver'));
    expect((await boss.approvals()).approvals).toHaveLength(2);
    await boss.decide(gated[0].id, gated[0].pause.id, { approved: true });
    expect(await tasks.cancel(gated[1].id)).toMatchObject({ status: 'canceled' });
    for (const { id } of running) await tasks.cancel(id);
    await expect.poll(() => backend.runs.filter(({ turn }) => turn.taskId === gated[0].id)).toHaveLength(1);
  });

  test('takeovers wait for room, and all is given back when the tasks end', async () => {
    const backend = createBackend();
    const as = newTenant();
    const first = startEngine(store, backend);
    const sent = await Promise.all(Array.from({ length: 10 }, () => first.tasks(as()).send({ text: large })));
    await expect.poll(async () => (await first.tasks(as()).list({ status: 'working' })).total).toBe(10);
    await first.drain();

    const budget = createMemoryBudget({ bytes: 4_000_000 });
    const seen = { resumed: 0, mostHeld: 0 };
    const resume = (turn, checkpoint) => {
      seen.resumed++;
      seen.mostHeld = Math.max(seen.mostHeld, budget.heldBytes());
      return backend.handler.resume(turn, checkpoint);
    };
    const survivor = startEngine(store, { handler: { ...backend.handler, resume } }, { memory: budget, timing });
    await expect.poll(() => seen.resumed).toBeGreaterThanOrEqual(4);
    for (const run of backend.runs) run.push('end');
    await expect.poll(async () => (await survivor.tasks(as()).list({ status: 'completed' })).total).toBe(sent.length);
    expect(seen.mostHeld).toBeLessThan(2_700_000);
    await expect.poll(() => budget.heldBytes()).toBe(0);
  });

  test('an answer that outgrows its partition fails, with the reason, and its run is stopped', async () => {
    const backend = createBackend();
    backend.onStart = (run) => run.checkpoint().push(...Array.from({ length: 20 }, () => large), 'end');
    const tasks = startEngine(store, backend, { memory: createMemoryBudget({ bytes: 3_000_000 }) }).tasks(
      newTenant()(),
    );
    const { reason, answer } = await tasks.wait((await tasks.send({ text: 'Go on' })).id);
    expect(reason).toMatch(/the answer could not grow/);
    expect(answer.length).toBeLessThanOrEqual(1_200_000);
    await expect.poll(() => backend.runs[0].cancels).toBe(1);
  });
});

test('a task that kills each replica is failed, and those beside it are not', async () => {
  const backend = createBackend();
  const as = newTenant();
  let crashes = 0;
  let isOver = false;
  function replica() {
    const link = severable(store);
    const crash = () => {
      link.cut();
      crashes++;
      if (!isOver) replica();
    };
    const resume = (turn, checkpoint) => {
      // After its neighbours have been claimed too.
      if (turn.taskId === 'killer') store.ping().then(store.ping).then(crash);
      return backend.handler.resume(turn, checkpoint);
    };
    const engine = startEngine(link.store, { handler: { ...backend.handler, resume } }, { timing: { leaseMs: 200 } });
    return { engine, crash };
  }
  const first = replica();
  const ids = ['a', 'b', 'killer', 'c'];
  for (const newTaskId of ids) await first.engine.tasks(as()).send({ text: 'hi', newTaskId });
  const statuses = async () => Promise.all(ids.map(async (id) => (await store.tasks.get(as().partition, id)).status));
  await expect.poll(statuses).toEqual(ids.map(() => 'IN_PROGRESS'));
  first.crash();

  await expect.poll(async () => (await statuses())[2], { timeout: 40_000 }).toBe('FAILED');
  isOver = true;
  expect((await store.tasks.get(as().partition, 'killer')).outputData.error).toMatch(/crashed 7 times in a row/);
  expect(crashes).toBe(7);
  for (const run of backend.runs) run.push('end');
  await expect.poll(statuses).toEqual(['COMPLETED', 'COMPLETED', 'FAILED', 'COMPLETED']);
}, 60_000);

test('a burst of events is folded in proportion to its size', async () => {
  const backend = createBackend();
  const tasks = startEngine(store, backend).tasks(newTenant()());
  const subscription = await tasks.stream({ text: 'hi' });
  // Each fold of a report copies it, and so reads its fields.
  let folds = 0;
  subscription.listen(
    ({ progress }) =>
      progress && Object.defineProperty(progress, 'kind', { enumerable: true, get: () => ++folds && 'note' }),
    () => {},
  );
  await expect.poll(() => backend.runs).toHaveLength(1);
  backend.runs[0].push(
    ...Array.from({ length: 2_000 }, () => ({ type: 'progress', progress: { kind: 'note' } })),
    'end',
  );
  await tasks.wait(subscription.snapshot.id);
  expect(folds).toBeGreaterThan(2_000);
  expect(folds).toBeLessThan(2_000 * 12);
});
