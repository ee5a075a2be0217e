import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Store } from '../../../a2a-daemon/src/index.ts';
import { DaemonError } from '../../../a2a-daemon/src/store/index.ts';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import { createBackend, newTenant, say, startEngine, watch } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

/** The store, with `before` awaited ahead of each of these calls. */
function delayed(names: (keyof Store['log'])[], before: (name: string, first) => unknown): Store {
  const wrap = (name: string) => [
    name,
    (...args: unknown[]) => Promise.resolve(before(name, args[0])).then(() => store.log[name](...args)),
  ];
  return { ...store, log: { ...store.log, ...Object.fromEntries(names.map(wrap)) } };
}

test('a task that is handed over before its backend was called is started by the next owner', async () => {
  const backend = createBackend();
  backend.onStart = (run) => run.push('ok', 'end');
  const as = newTenant();
  const loading = Promise.withResolvers<void>();
  const stuck = delayed(['exchanges'], () => new Promise(() => loading.resolve()));
  const first = startEngine(stuck, backend);
  const { id } = (await first.send(as(), say('hi', { contextId: 'c' }))).snapshot;
  await loading.promise;
  await first.drain();

  const next = startEngine(store, backend);
  await expect.poll(() => next.get(as(), id)).toMatchObject({ status: 'completed', answer: 'ok' });
  expect(backend.runs).toHaveLength(1);
});

test('a store that hangs collects neither flushes nor attempts', async () => {
  const backend = createBackend();
  const as = newTenant();
  const calls: string[] = [];
  let timeout: PromiseWithResolvers<void> | undefined;
  const hanging = delayed(['append', 'read'], (name) => timeout && calls.push(name) && timeout.promise);
  const engine = startEngine(hanging, backend, { timing: { flushMs: 1, pollMs: 3_600_000 } });
  const sent = await engine.send(as(), say('hi'));
  await expect.poll(() => store.log.read({ partition: as().partition, taskId: sent.snapshot.id }, 1)).not.toEqual([]);

  timeout = Promise.withResolvers();
  for (let count = 1; count <= 10; count++) {
    backend.runs[0].push('.');
    await expect.poll(() => sent.current().answer).toHaveLength(count);
  }
  const asked = engine.get(as(), sent.snapshot.id);
  timeout.reject(new DaemonError('unavailable', 'Timed out.'));
  await expect(asked).rejects.toMatchObject({ code: 'unavailable' });
  // The caller waited behind one flush, however many tokens came.
  expect(calls).toEqual(['append', 'read']);
  await expect.poll(() => calls.length).toBeGreaterThan(10);
  expect(calls.lastIndexOf('append')).toBe(0);

  timeout = undefined;
  backend.runs[0].push('end');
  expect(await sent.settled()).toMatchObject({ status: 'completed', answer: '.'.repeat(10) });
});

describe('the sender sees the whole run, even one that ends while the store is still busy with', () => {
  const progress = { type: 'progress', progress: { kind: 'tool', tool: 'grep', status: 'started' } } as const;
  const ended = ({ partition }) =>
    expect.poll(() => store.log.list(partition, { status: 'COMPLETED' }, { limit: 1 })).toHaveLength(1);

  async function expectWholeRun(engine, backend, access, request) {
    backend.onStart = (run) => run.push(progress, 'Done', 'end');
    const seen = watch(await engine.send(access, say('hi', request)));
    expect(seen.statuses).toEqual(['submitted', 'working', 'completed']);
    expect(seen.updates.filter(({ type }) => type !== 'status')).toEqual([progress, { type: 'text', text: 'Done' }]);
  }

  test("the note of a partition's first task", async () => {
    const [backend, access] = [createBackend(), newTenant()()];
    const put = (...args) => ended(access).then(() => store.settings.put(...args));
    const engine = startEngine({ ...store, settings: { ...store.settings, put } }, backend);
    await expectWholeRun(engine, backend, access, {});
  });

  test("the note in a delegated task's parent", async () => {
    const [backend, access] = [createBackend(), newTenant()()];
    const slow = delayed(['append'], (_, { body }) => body.includes('"child"') && ended(access));
    const engine = startEngine(slow, backend, { agents: [{ id: 'a' }, { id: 'b' }] });
    await engine.send(access, say('hi', { agentId: 'a' }));
    await expect.poll(() => backend.runs).toHaveLength(1);
    await expectWholeRun(engine, backend, access, { agentId: 'b', delegation: backend.runs[0].turn.delegation });
  });
});
