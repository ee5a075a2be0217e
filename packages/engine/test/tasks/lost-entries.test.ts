import { hasPostgres, type PostgresServer, runSql, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openPostgresStore } from '../../../a2a-daemon/src/index.ts';
import { type Backend, createBackend, newTenant, say, severable, startEngine, watch } from './rig.ts';

const tables = ['a2a_tasks', 'a2a_task_log', 'a2a_work', 'a2a_messages'];

// No query fails here and no poll runs, so each call finds the loss by itself. The gateway's tests promote a real standby.
describe.skipIf(!hasPostgres)('a database that is set back', () => {
  let server: PostgresServer;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server.close());

  async function replica(url: string, backend: Backend, timing = {}) {
    const real = await openPostgresStore({ url });
    onTestFinished(() => real.close());
    const { store, ...link } = severable(real);
    const errors: string[] = [];
    const logger = { debug() {}, info() {}, warn() {}, error: (_: object, message: string) => errors.push(message) };
    return {
      ...link,
      url,
      errors,
      engine: startEngine(store, backend, { timing: { pollMs: 3_600_000, ...timing }, logger }),
    };
  }

  /** Returns a function that takes back every commit since. */
  async function snapshot(url: string) {
    const each = (script: (table: string) => string) => runSql(url, tables.map(script).join(';'));
    await each((table) => `create table kept_${table} as table ${table}`);
    return () => each((table) => `truncate ${table}; insert into ${table} table kept_${table}`);
  }

  async function withLostText() {
    const [url, backend, as] = [await server.createDatabase(), createBackend(), newTenant()];
    const [a, b] = [await replica(url, backend), await replica(url, backend)];
    const sent = await a.engine.send(as(), say('hi'));
    const { id } = sent.snapshot;
    const stored = () => b.engine.get(as(), id);
    await expect.poll(stored).toMatchObject({ status: 'working' });
    const setBack = await snapshot(url);
    const run = backend.runs[0]!.push('lost ');
    await expect.poll(stored).toMatchObject({ answer: 'lost ' });
    await setBack();
    expect(await stored()).toMatchObject({ answer: '' });
    return { as, a, b, id, run, stored, seen: watch(sent) };
  }

  test("gets the lost text again with its owner's next entry", async () => {
    const { a, run, stored, seen } = await withLostText();
    run.push('and found', 'end');
    await expect.poll(() => seen).toMatchObject({ ended: true, statuses: expect.arrayContaining(['completed']) });
    expect(await stored()).toMatchObject({ status: 'completed', answer: 'lost and found' });
    expect(a.errors).toEqual([]);
  });

  test("keeps a cancel that took the lost entry's number, and the run is stopped", async () => {
    const { as, a, b, id, run, stored, seen } = await withLostText();
    await b.engine.cancel(as(), id);
    run.push('too late');
    await expect.poll(() => [run.cancels, seen.statuses.at(-1)]).toEqual([1, 'canceled']);
    expect(await stored()).toMatchObject({ status: 'canceled' });
    expect(a.errors).toEqual([]);
  });

  test('takes a cancel on the replica whose copy is ahead', async () => {
    const { as, a, id, run } = await withLostText();
    expect(await a.engine.cancel(as(), id)).toMatchObject({ status: 'canceled', answer: 'lost ' });
    await expect.poll(() => run.cancels).toBe(1);
  });

  test.each([
    { log: 'short', pieces: [] },
    { log: 'compacted', pieces: ['a', 'b', 'c', 'd'] },
  ])('does not get a second run for an approved task whose $log log it lost', async ({ pieces }) => {
    const [url, backend, as] = [await server.createDatabase(), createBackend(), newTenant()];
    const a = await replica(url, backend, { pollMs: 25 });
    await a.engine.catalog.saveAgent(as('root', 'admin'), { id: 'gated', metadata: { require_approval: true } });
    const { id } = await a.engine.tasks(as()).send({ agentId: 'gated', text: 'hi' });
    const setBack = await snapshot(url);
    await a.engine.send(as('olga', 'operator'), say('approve', { taskId: id }));
    const reader = await replica(url, backend);
    const stored = () => reader.engine.get(as(), id);
    await expect.poll(stored).toMatchObject({ status: 'working' });
    await expect.poll(() => backend.runs).toHaveLength(1);
    for (const piece of pieces) {
      backend.runs[0]!.push(piece);
      await expect.poll(stored).toMatchObject({ answer: expect.stringContaining(piece) });
    }
    backend.runs[0]!.push('end');
    await expect.poll(stored).toMatchObject({ status: 'completed' });

    await setBack();
    await expect
      .poll(stored)
      .toMatchObject({ status: 'completed', answer: pieces.join(''), decisions: [{ by: 'olga' }] });
    expect(backend.runs).toHaveLength(1);
    expect(a.errors).toEqual([]);
  });

  test('gets each lost entry once from two replicas that both have it', async () => {
    const [url, backend, as] = [await server.createDatabase(), createBackend(), newTenant()];
    const [a, b] = [await replica(url, backend), await replica(url, backend)];
    const { id } = await a.engine.tasks(as()).send({ text: 'hi' });
    const seen = watch(await b.engine.subscribe(as(), id));
    const setBack = await snapshot(url);
    const entries = () => runSql(url, 'select seq, body from a2a_task_log order by seq');
    await expect.poll(() => backend.runs).toHaveLength(1);
    for (const piece of ['one ', 'two ']) {
      backend.runs[0]!.push(piece);
      await expect.poll(() => b.engine.get(as(), id)).toMatchObject({ answer: expect.stringContaining(piece) });
    }
    const before = await entries();
    await setBack();
    await Promise.all([a.engine.get(as(), id), b.engine.get(as(), id)]);
    expect(await entries()).toEqual(before);
    expect(seen.answer).toBe('one two ');
    expect([...a.errors, ...b.errors]).toEqual([]);
  });

  test('leaves a task with the replica that has taken it over since', async () => {
    const { as, a, b, id, run, seen } = await withLostText();
    a.cut();
    await runSql(b.url, 'update a2a_work set due_at = now()');
    run.push('and found');
    await expect.poll(() => b.engine.get(as(), id)).toMatchObject({ answer: 'lost and found' });
    a.restore();
    await a.engine.get(as(), id);
    run.push('end');
    await expect.poll(() => a.engine.get(as(), id)).toMatchObject({ status: 'completed', answer: 'lost and found' });
    expect(seen).toMatchObject({ ended: true, answer: 'lost and found' });
  });

  test("ends a lost task's subscribers and stops its run", async () => {
    const [url, backend, as] = [await server.createDatabase(), createBackend(), newTenant()];
    const a = await replica(url, backend);
    const setBack = await snapshot(url);
    const sent = await a.engine.send(as(), say('hi'));
    await expect.poll(() => runSql(url, 'select 1 from a2a_task_log')).toHaveLength(2);
    await setBack();
    backend.runs[0]!.push('text');
    expect(await sent.settled()).toMatchObject({ status: 'failed', reason: expect.stringContaining('failover') });
    await expect.poll(() => backend.runs[0]!.cancels).toBe(1);
    await expect(a.engine.get(as(), sent.snapshot.id)).rejects.toMatchObject({ code: 'task-not-found' });
    expect(a.errors).toEqual([]);
  });
});
