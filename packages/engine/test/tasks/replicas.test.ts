import { hasPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import type { Store } from '../../../a2a-daemon/src/index.ts';
import { DaemonError } from '../../../a2a-daemon/src/store/index.ts';
import { postgresDatabase, type TestDatabase, withoutLeftovers } from '../../../a2a-daemon/test/support/stores.ts';
import type { Commit } from '../../src/store/store.ts';
import { type Backend, createBackend, newTenant, say, startEngine, watch } from './rig.ts';

const outage = () => new DaemonError('unavailable', 'Cut off.');

describe.skipIf(!hasPostgres)('two replicas', () => {
  let database: TestDatabase;
  beforeAll(async () => {
    database = await postgresDatabase();
  });
  afterAll(() => database.close());

  /** A replica whose link to the database can be cut, lose an acknowledgement or delay a read. */
  async function replica(
    backend: Backend,
    { notified = true, ...options }: { notified?: boolean; timing?: object } = {},
  ) {
    const real = withoutLeftovers(await database.open());
    onTestFinished(() => real.close());
    const link = { isCut: false, losesAck: (_commit: Commit) => false, delayRead: async () => {} };
    const guarded = Object.entries(real.log).map(([name, method]) => [
      name,
      async (...args: unknown[]) => {
        if (link.isCut) throw outage();
        const result = await method(...args);
        if (name === 'append' && link.losesAck(args[0] as Commit)) throw outage();
        if (name === 'read' && result.length > 0) await link.delayRead();
        return result;
      },
    ]);
    const store: Store = { ...real, log: Object.fromEntries(guarded), watch: notified ? real.watch : undefined };
    const timing = { leaseMs: 1_200, ...options.timing };
    const errors: string[] = [];
    const logger = { debug() {}, info() {}, warn() {}, error: (_: object, message: string) => errors.push(message) };
    return { link, errors, engine: startEngine(store, backend, { timing, logger }) };
  }

  async function running(overrides = {}, options = {}) {
    const backend = createBackend(overrides);
    const as = newTenant();
    const [a, b] = [await replica(backend, options), await replica(backend, options)];
    const sent = await a.engine.send(as(), say('hi'));
    const { id } = sent.snapshot;
    const stored = () => b.engine.get(as(), id);
    await expect.poll(stored).toMatchObject({ status: 'working' });
    return { backend, as, a, b, id, sent, stored, run: backend.runs[0]! };
  }

  describe.each([
    { how: 'notifications', options: { timing: { pollMs: 3_600_000 } } },
    { how: 'polling', options: { notified: false } },
  ])('kept in step by $how', ({ options }) => {
    test('a subscriber elsewhere gets each piece of text once, also across compaction', async () => {
      const { as, b, id, run, stored } = await running({}, options);
      const seen = [];
      for (let piece = 0; piece < 6; piece++) {
        run.push(`${piece} `);
        seen.push(watch(await b.engine.subscribe(as(), id)));
        await expect.poll(async () => (await stored()).answer).toContain(`${piece} `);
      }
      run.push('last', 'end');
      for (const subscriber of seen) {
        await expect
          .poll(() => subscriber)
          .toMatchObject({ answer: '0 1 2 3 4 5 last', statuses: ['working', 'completed'], ended: true });
        expect(subscriber.updates.map(({ type }) => type)).not.toContain('replace');
      }
    });

    test('an answer and a cancel reach the owner', async () => {
      const { as, b, id, run, stored } = await running({}, options);
      run.askApproval('p', 'rm a');
      await expect.poll(stored).toMatchObject({ status: 'input-required' });
      await b.engine.send(as(), say('approve', { taskId: id }));
      await expect.poll(() => run.replies).toMatchObject([{ approved: true }]);
      await b.engine.cancel(as(), id);
      await expect.poll(() => run.cancels).toBe(1);
    });

    test("the feed has another replica's tasks whole, and not another caller's", async () => {
      const { as, a, b, backend } = await running({}, options);
      const text = new Map<string, string>();
      const finished = new Set<string>();
      b.engine.watchPartition(as('bob'), (taskId, update) => {
        if (update.type === 'text') text.set(taskId, (text.get(taskId) ?? '') + update.text);
        if (update.type === 'status' && update.task.status === 'completed') finished.add(taskId);
      });
      backend.onStart = (run) => run.push('a', 'b', 'end');
      await (await a.engine.send(as(), say('private'))).settled();
      const { id } = (await a.engine.send(as('bob'), say('mine'))).snapshot;
      await expect.poll(() => [...finished]).toEqual([id]);
      expect([...text]).toEqual([[id, 'ab']]);
    });
  });

  test('a feed that opens during a read for a subscriber who has left gets the task whole', async () => {
    const { as, b, id, run } = await running({}, { timing: { pollMs: 3_600_000 } });
    const subscription = await b.engine.subscribe(as(), id);
    const [reading, read] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    b.link.delayRead = () => {
      reading.resolve();
      return read.promise;
    };
    run.push('a');
    await reading.promise;
    subscription.close();
    let text = '';
    b.engine.watchPartition(as(), (_taskId, update) => {
      if (update.type === 'text') text += update.text;
    });
    read.resolve();
    run.push('b', 'end');
    await expect.poll(() => text).toBe('ab');
    expect(b.errors).toEqual([]);
  });

  test('a silent owner is taken over from its checkpoint, and cannot write when it returns', async () => {
    const { backend, a, run, sent, stored } = await running();
    const seenOnA = watch(sent);
    run.push('kept ').checkpoint().push('again ');
    await expect.poll(stored).toMatchObject({ answer: 'kept again ' });
    a.link.isCut = true;
    run.push('and more', 'end');
    await expect.poll(stored).toMatchObject({ status: 'completed', answer: 'kept again and more' });
    const settled = await stored();

    a.link.isCut = false;
    await expect.poll(() => seenOnA).toMatchObject({ ended: true, answer: settled.answer });
    expect(await stored()).toEqual(settled);
    expect(backend.runs).toHaveLength(1);
  });

  test('a pending approval outlives its owner', async () => {
    const { as, a, b, id, run, stored } = await running();
    run.askApproval('p', 'rm a');
    await expect.poll(stored).toMatchObject({ status: 'input-required' });
    a.link.isCut = true;
    const answered = await b.engine.send(as(), say('approve', { taskId: id }));
    await expect.poll(() => run.replies).toMatchObject([{ approved: true }]);
    run.push('done', 'end');
    expect(await answered.settled()).toMatchObject({ status: 'completed', answer: 'done' });
    expect(run.replies).toHaveLength(1);
  });

  test('an approval that cannot be delivered before it expires becomes a denial', async () => {
    const { as, a, b, id, run, stored } = await running({}, { timing: { leaseMs: 6_000 } });
    run.askApproval('p', 'rm a', { expiresAt: Date.now() + 2_500 });
    await expect.poll(stored).toMatchObject({ status: 'input-required' });
    a.link.isCut = true;
    await b.engine.send(as(), say('approve', { taskId: id }));
    await expect.poll(() => run.replies).toEqual([{ kind: 'approval', pauseId: 'p', approved: false, lapsed: true }]);
    expect((await stored()).progress).toMatchObject([{ detail: expect.stringContaining('could not be delivered') }]);
  });

  test('a run that cannot be rejoined fails with the reason, and is stopped rather than started again', async () => {
    const { backend, a, run, stored } = await running({ resume: undefined });
    a.link.isCut = true;
    await expect.poll(stored).toMatchObject({ status: 'failed', reason: expect.stringContaining('cannot rejoin') });
    await expect.poll(() => run.cancels).toBe(1);
    expect(backend.runs).toHaveLength(1);
  });

  test.each([
    { mode: 'task', reason: "before the run's id was stored" },
    { mode: 'chat', reason: 'connection to this chat' },
  ] as const)('a crash with no run id stored fails a $mode', async ({ mode, reason }) => {
    const backend = createBackend();
    const as = newTenant();
    const [a, b] = [await replica(backend), await replica(backend)];
    backend.onStart = (run) => {
      a.link.isCut = true;
      run.checkpoint();
    };
    const { id } = (await a.engine.send(as(), say('hi', { mode }))).snapshot;
    await expect
      .poll(() => b.engine.get(as(), id))
      .toMatchObject({ status: 'failed', reason: expect.stringContaining(reason) });
    expect(backend.runs).toHaveLength(1);
  });

  test('lost acknowledgements repeat nothing', async () => {
    const { as, a, b, id, run, sent, stored } = await running();
    const seen = watch(sent);
    a.link.losesAck = () => true;
    run.push('one ').askApproval('p', 'rm a');
    await expect.poll(stored).toMatchObject({ status: 'input-required' });
    await b.engine.send(as(), say('approve', { taskId: id }));
    await expect.poll(() => run.replies).toHaveLength(1);
    run.push('two', 'end');
    await expect
      .poll(() => seen)
      .toMatchObject({
        answer: 'one two',
        statuses: ['submitted', 'working', 'input-required', 'working', 'completed'],
      });
    expect(await stored()).toMatchObject({ answer: 'one two', decisions: [{ outcome: 'approved' }] });
    expect(run.replies).toHaveLength(1);
  });

  test('a send whose acknowledgement was lost runs once when it is retried', async () => {
    const backend = createBackend();
    backend.onStart = (run) => run.push('ok', 'end');
    const as = newTenant();
    const { link, engine } = await replica(backend);
    link.losesAck = ({ seq }) => seq === 1;
    await expect(engine.send(as(), say('hi', { id: 'm' }))).rejects.toMatchObject({ code: 'unavailable' });
    link.losesAck = () => false;
    expect(await (await engine.send(as(), say('hi', { id: 'm' }))).settled()).toMatchObject({
      status: 'completed',
      answer: 'ok',
    });
    expect(backend.runs).toHaveLength(1);
  });

  test('a shutdown refuses new tasks and hands a run over without waiting for its lease', async () => {
    const { backend, as, a, run, sent, stored } = await running({}, { timing: { leaseMs: 64_000 } });
    run.push('first ');
    const waiting = sent.settled();
    await a.engine.drain();
    expect((await waiting).status).toBe('working');
    await expect(a.engine.send(as(), say('more'))).rejects.toMatchObject({ code: 'unavailable' });
    run.push('second', 'end');
    await expect.poll(stored).toMatchObject({ status: 'completed', answer: 'first second' });
    expect(backend.runs).toHaveLength(1);
  });

  test('a shutdown keeps a run that would lose by moving, and hands the others over', async () => {
    const isKept = ({ run }) => run === kept.id;
    const backend = createBackend({ resumesFully: (checkpoint) => !isKept(checkpoint) });
    const as = newTenant();
    const options = { timing: { shutdownKeepMs: 600_000 } };
    const [a, b] = [await replica(backend, options), await replica(backend)];
    const ids: string[] = [];
    for (const text of ['kept', 'moved']) {
      ids.push((await a.engine.send(as(), say(text))).snapshot.id);
      await expect.poll(() => b.engine.get(as(), ids.at(-1))).toMatchObject({ status: 'working' });
    }
    const [kept, moved] = backend.runs;

    const drained = a.engine.drain();
    await expect.poll(() => moved.turn.signal.aborted).toBe(true);
    expect(kept.turn.signal.aborted).toBe(false);
    for (const run of backend.runs) run.push('end');
    await drained;
    for (const id of ids) await expect.poll(() => b.engine.get(as(), id)).toMatchObject({ status: 'completed' });
  });

  test('a shutdown hands such a run over when its time is up', async () => {
    const { a, run, stored } = await running({ resumesFully: () => false }, { timing: { shutdownKeepMs: 50 } });
    await a.engine.drain();
    run.push('late', 'end');
    await expect.poll(stored).toMatchObject({ status: 'completed', answer: 'late' });
  });
});
