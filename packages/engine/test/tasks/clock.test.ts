import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import type { Store } from '../../src/store/index.ts';
import { createBackend, newTenant, say, startEngine } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

/** The store as a replica sees it whose own clock is `aheadMs` fast. */
function seenFrom(clock: { aheadMs: number; reads?: number }): Store {
  const now = async () => {
    clock.reads = (clock.reads ?? 0) + 1;
    return new Date(Date.now() - clock.aheadMs);
  };
  return Object.freeze({ ...store, now });
}

test.each([
  { aheadMs: 180_000, cause: "clock is 180 s ahead of the database's" },
  { aheadMs: -7_000, cause: "clock is 7 s behind the database's" },
])('a replica whose $cause refuses to serve, until that is corrected', async ({ aheadMs, cause }) => {
  const [as, backend, clock] = [newTenant(), createBackend(), { aheadMs }];
  const engine = startEngine(seenFrom(clock), backend);
  const refusal = { code: 'unavailable', message: expect.stringContaining(cause) };
  await expect(engine.ready()).rejects.toMatchObject(refusal);
  await expect(engine.send(as(), say('hi'))).rejects.toMatchObject(refusal);
  await expect(engine.get(as(), 'any')).rejects.toMatchObject(refusal);
  expect(await store.log.count(as().partition, {}, 10)).toBe(0);

  clock.aheadMs = 3_000;
  await expect.poll(() => engine.ready().then(() => true, String)).toBe(true);
  backend.onStart = (run) => run.push('Hello', 'end');
  expect(await (await engine.send(as(), say('hi'))).settled()).toMatchObject({ answer: 'Hello' });
});

test('a clock that jumps is noticed before the next event is stored, and a right one is rarely checked', async () => {
  const [as, backend, clock] = [newTenant(), createBackend(), { aheadMs: 0, reads: 0 }];
  const engine = startEngine(seenFrom(clock), backend);
  backend.onStart = (run) => run.checkpoint().askApproval('a', 'rm a', { expiresAt: Date.now() + 60_000 });
  const { id, pause } = await (await engine.send(as(), say('hi'))).settled();
  expect(clock.reads).toBe(1);

  const decide = () => engine.tasks(as()).decide(id, String(pause?.id), { approved: true });
  onTestFinished(() => void vi.useRealTimers());
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 180_000, shouldAdvanceTime: true });
  clock.aheadMs = 180_000;
  await expect(decide()).rejects.toMatchObject({ code: 'unavailable', message: expect.stringContaining('clock') });

  vi.useRealTimers();
  clock.aheadMs = 0;
  const { decisions, at } = await decide();
  expect(decisions).toMatchObject([{ outcome: 'approved' }]);
  expect(at).toBeLessThanOrEqual(Date.now());
});

test('a slow reply is not taken for a wrong clock', async () => {
  const now = async () => {
    const read = new Date();
    await expect.poll(() => Date.now() - read.getTime()).toBeGreaterThan(100);
    return read;
  };
  const engine = startEngine({ ...store, now }, createBackend(), { timing: { clockToleranceMs: 20 } });
  await expect(engine.ready()).resolves.toBeUndefined();
});
