import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Store } from '../../../a2a-daemon/src/index.ts';
import { databases, type TestDatabase, withoutLeftovers } from '../../../a2a-daemon/test/support/stores.ts';
import { createBackend, newTenant, say, startEngine } from './rig.ts';

describe.each(databases)('on $name', ({ create }) => {
  let database: TestDatabase;
  let store: Store;
  beforeAll(async () => {
    database = await create();
    store = withoutLeftovers(await database.open());
  });
  afterAll(async () => {
    await store.close();
    await database.close();
  });

  function finishingBackend() {
    const backend = createBackend();
    backend.onStart = (run) => run.checkpoint().push('ok', ...(run.turn.parts[0].text === 'endless' ? [] : ['end']));
    return backend;
  }
  const exists = async (partition: string, id: string) => (await store.tasks.get(partition, id)) !== undefined;

  test('tasks that finished before deletion was turned on are deleted, in a partition that has gone quiet', async () => {
    const backend = finishingBackend();
    const as = newTenant();
    const { partition } = as();
    const before = startEngine(store, backend);
    const { id } = await (await before.send(as(), say('hi'))).settled();
    const canceled = await before.cancel(as(), (await before.send(as(), say('endless'))).snapshot.id);
    await before.drain();
    expect(await store.messages.count(partition, {}, 10)).toBe(1);

    startEngine(store, backend, { retentionMs: 200 });
    await expect.poll(() => store.tasks.count(partition, {}, 10)).toBe(0);
    for (const taskId of [id, canceled.id]) expect(await store.log.read({ partition, taskId }, 0)).toEqual([]);
    expect(await store.messages.count(partition, {}, 10)).toBe(0);
  });

  test('a task stays while it is open, recent, or owes a webhook', async () => {
    const as = newTenant();
    const { partition } = as();
    let isReceiverUp = false;
    async function sendPush() {
      if (!isReceiverUp) throw new Error('Down');
    }
    const retentionMs = 600;
    const engine = startEngine(store, finishingBackend(), { retentionMs, sendPush });
    const open = (await engine.send(as(), say('endless'))).snapshot;
    const push = { id: 'p', url: 'http://127.0.0.1/', format: '1.0' };
    const owing = await (await engine.send(as(), say('hi', { push }))).settled();
    const plain = await (await engine.send(as(), say('hi'))).settled();

    await expect.poll(() => exists(partition, plain.id)).toBe(false);
    expect(Date.now() - plain.at).toBeGreaterThanOrEqual(retentionMs);
    const later = await (await engine.send(as(), say('hi'))).settled();
    await expect.poll(() => exists(partition, later.id)).toBe(false);
    expect([await exists(partition, open.id), await exists(partition, owing.id)]).toEqual([true, true]);
    isReceiverUp = true;
    await expect.poll(() => exists(partition, owing.id)).toBe(false);
    await engine.cancel(as(), open.id);
  });

  test('a retention of zero is refused, as it reads like "off"', () => {
    expect(() => startEngine(store, createBackend(), { retentionMs: 0 })).toThrow('retentionMs must be at least 1');
  });
});
