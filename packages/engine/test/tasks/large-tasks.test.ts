import { textOf } from '@a2a-gateway/handler';
import { beforeAll, describe, expect, test } from 'vitest';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import { createMemoryBudget } from '../../../gateway-core/src/index.ts';
import type { Store } from '../../src/store/index.ts';
import { createBackend, newTenant, startEngine, watch } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
  return () => store.close();
});

const MB = 1_000_000;
const text = `Read this: ${'x'.repeat(MB)}`;
const file = { type: 'file', mediaType: 'image/png', filename: 'plan.png', base64: 'A'.repeat(MB) } as const;

function start(handler = { readsInputOnce: true }, options = {}) {
  const backend = createBackend(handler);
  const memory = createMemoryBudget({ bytes: 100 * MB });
  const engine = startEngine(store, backend, { memory, ...options });
  const tasks = engine.tasks(newTenant()());
  return {
    backend,
    engine,
    tasks,
    held: memory.heldBytes,
    isCut: () => expect.poll(memory.heldBytes).toBeLessThan(MB),
  };
}

describe('a running task’s large message', () => {
  test('leaves memory, and is whole for whoever asks', async () => {
    const finished = [];
    const { backend, tasks, held, isCut } = start(undefined, {
      hooks: { onTaskFinished: (task) => finished.push(task) },
    });
    const parts = [{ type: 'text', text }, file];
    const request = { messageId: 'once', parts };
    const sent = await tasks.send(request);
    await isCut();
    expect(JSON.stringify(backend.runs[0].turn.parts).length).toBeLessThan(0.21 * MB);
    const isWhole = (task) => JSON.stringify(task.messages[0].parts) === JSON.stringify([{ type: 'text', text }, file]);
    expect([isWhole({ messages: [{ parts }] }), isWhole(sent)]).toEqual([true, true]);

    expect(isWhole(await tasks.get(sent.id))).toBe(true);
    await isCut();
    expect(isWhole(await tasks.send(request))).toBe(true);
    await isCut();
    const subscription = await tasks.subscribe(sent.id);
    expect(isWhole(await tasks.get(sent.id))).toBe(true);
    expect(held()).toBeGreaterThan(4 * MB);
    subscription.close();
    await isCut();

    backend.runs[0].push('Done', 'end');
    await expect.poll(() => finished.map(isWhole)).toEqual([true]);
    expect((await tasks.list()).tasks[0].preview).toBe(text.slice(0, 500));
  });

  test('is in the history of a later turn, and of a later task as it would have been', async () => {
    const { backend, tasks, isCut } = start();
    const { id, contextId } = await tasks.send({ parts: [{ type: 'text', text: 'Look' }, file] });
    await tasks.send({ taskId: id, text: 'And?' });
    await isCut();
    const histories = [];
    backend.onStart = (run) => histories.push(structuredClone(run.turn.history)) && run.checkpoint();
    backend.runs[0].push('A plan', 'end');
    await expect.poll(() => backend.runs).toHaveLength(2);
    expect(histories[0][0].parts[1].base64).toHaveLength(MB);
    await isCut();
    backend.runs[1].push('Chairs', 'end');
    await expect.poll(async () => (await tasks.list()).tasks[0].status).toBe('completed');

    const later = await tasks.send({ contextId, text: 'Thanks' });
    await expect.poll(() => histories).toHaveLength(2);
    expect(textOf(histories[1][0].parts)).toBe('Look\n[file: plan.png]');
    await tasks.cancel(later.id);
  });

  test('leaves memory on the replica that takes the task over', async () => {
    const backend = createBackend({ readsInputOnce: true });
    const as = newTenant()();
    const first = startEngine(store, backend);
    const { id } = await first.tasks(as).send({ text });
    await expect.poll(() => backend.runs).toHaveLength(1);
    await first.drain();
    const memory = createMemoryBudget({ bytes: 100 * MB });
    const second = startEngine(store, backend, { memory, timing: { leaseMs: 400 } });
    await expect.poll(() => memory.heldBytes() > 0.4 * MB && memory.heldBytes() < MB).toBe(true);
    backend.runs[0].push('Done', 'end');
    expect(textOf((await second.tasks(as).wait(id)).messages[0].parts) === text).toBe(true);
  });

  test('stays for a handler that has not said it is done with it', async () => {
    const { backend, tasks, held } = start({ readsInputOnce: false });
    const { id } = await tasks.send({ text });
    await expect.poll(async () => (await tasks.list()).tasks[0].status).toBe('working');
    expect(held()).toBeGreaterThan(2 * MB);
    expect(textOf(backend.runs[0].turn.parts) === text).toBe(true);
    await tasks.cancel(id);
  });
});

test('long answers that do not fit together are read one after another, and all complete', async () => {
  const budget = createMemoryBudget({ bytes: 3 * MB });
  let peak = 0;
  const tryHold = (partition, bytes) => {
    peak = Math.max(peak, budget.heldBytes());
    return budget.tryHold(partition, bytes);
  };
  const { backend, tasks } = start(undefined, { memory: { ...budget, tryHold } });
  const sent = [];
  for (let count = 0; count < 10; count++) sent.push(await tasks.send({ text: 'Go on' }));
  await expect.poll(() => backend.runs).toHaveLength(10);
  const lengths = sent.map(async ({ id }) => (await tasks.wait(id)).answer.length);
  await tasks.list();
  for (const run of backend.runs) run.push(...Array(14).fill('x'.repeat(70_000)), 'end');
  expect(await Promise.all(lengths)).toEqual(Array(10).fill(980_000));
  // All at once they would hold over 19 MB. One goes on at a time, counted as it is read, stored and compacted.
  expect(peak).toBeLessThan(14 * MB);
});

test('many slow readers are told over several turns of the event loop, and each hears everything in order', async () => {
  const { backend, tasks } = start();
  const { id } = await tasks.send({ text: 'Go on' });
  await expect.poll(async () => (await tasks.get(id)).status).toBe('working');
  let [inThisTurn, most] = [0, 0];
  const dawdle = () => {
    if (inThisTurn++ === 0) setImmediate(() => (inThisTurn = 0));
    most = Math.max(most, inThisTurn);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
  };
  const feeds = Array.from({ length: 20 }, () => {
    const seen = { answer: '', status: '' };
    tasks.watchAll((_id, update) => {
      dawdle();
      if (update.type === 'text') seen.answer += update.text;
      if (update.type === 'status') seen.status = update.task.status;
    });
    return seen;
  });
  const subscribers = [];
  for (let count = 0; count < 20; count++) subscribers.push(watch(await tasks.subscribe(id)));
  backend.runs[0].push('One ');
  await expect.poll(() => feeds).toEqual(Array(20).fill({ answer: 'One ', status: 'working' }));
  backend.runs[0].push('two ', 'three', 'end');
  await expect.poll(() => feeds).toEqual(Array(20).fill({ answer: 'One two three', status: 'completed' }));
  await expect.poll(() => subscribers).toMatchObject(Array(20).fill({ answer: 'One two three', ended: true }));
  expect(most).toBeLessThan(15);
});

test('a list of agents is read in pages, and refused once it outgrows its partition', async () => {
  const [memory, admin] = [createMemoryBudget({ bytes: 30 * MB }), newTenant()('ada', 'admin')];
  const engine = startEngine(store, createBackend(), { memory });
  const row = { name: 'An agent', status: 'active', metadata: { notes: 'n'.repeat(20_000) } };
  for (let index = 0; index < 81; index++)
    await store.agents.put(admin.partition, { ...row, id: `a${index}`, createdAt: new Date(), updatedAt: new Date() });
  expect(await engine.agents.list(admin)).toHaveLength(82);
  await expect.poll(memory.heldBytes).toBe(0);
  memory.hold(admin.partition, 18 * MB);
  await expect(engine.agents.list(admin)).rejects.toMatchObject({ code: 'overloaded' });
});
