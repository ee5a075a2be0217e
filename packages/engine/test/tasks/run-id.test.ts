import { hasPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { postgresDatabase, type TestDatabase, withoutLeftovers } from '../../../a2a-daemon/test/support/stores.ts';
import { type Backend, createBackend, newTenant, severable, startEngine } from './rig.ts';

describe.skipIf(!hasPostgres)("before a run's id is stored", () => {
  let database: TestDatabase;
  beforeAll(async () => {
    database = await postgresDatabase();
  });
  afterAll(() => database.close());

  async function replica(backend: Backend, leaseMs = 1_000) {
    const real = withoutLeftovers(await database.open());
    onTestFinished(() => real.close());
    const { store, ...link } = severable(real);
    const said: string[] = [];
    const say = (_: object, message: string) => void said.push(message);
    const logger = { debug() {}, info: say, warn: say, error: say };
    return { ...link, real, said, engine: startEngine(store, backend, { timing: { leaseMs }, logger }) };
  }

  /** The owner has started the run, and is cut off before it can store the id. */
  async function silentOwner() {
    const [backend, as] = [createBackend(), newTenant()];
    const [owner, other] = [await replica(backend), await replica(backend)];
    backend.onStart = (run) => {
      owner.cut();
      run.checkpoint();
    };
    const { id } = await owner.engine.tasks(as()).send({ text: 'hi' });
    await expect.poll(() => backend.runs).toHaveLength(1);
    const log = () => other.real.log.read({ partition: as().partition, taskId: id }, 0);
    const outlastLease = () =>
      expect.poll(async () => JSON.stringify(await log()), { interval: 20 }).toContain('reprieve');
    return { id, backend, owner, outlastLease, run: backend.runs[0]!, tasks: other.engine.tasks(as()) };
  }

  test('an owner that returns after its lease has run out finishes the task', async () => {
    const { id, backend, owner, outlastLease, run, tasks } = await silentOwner();
    await outlastLease();
    owner.restore();
    run.push('done', 'end');
    expect(await tasks.wait(id)).toMatchObject({ status: 'completed', answer: 'done' });
    expect(backend.runs).toHaveLength(1);
  });

  test('such an owner stops the run of a task that was canceled meanwhile', async () => {
    const { id, owner, outlastLease, run, tasks } = await silentOwner();
    await tasks.cancel(id);
    await outlastLease();
    owner.restore();
    await expect.poll(() => run.cancels).toBe(1);
    expect((await tasks.get(id)).reason ?? '').not.toContain('may still be going');
  });

  test('a canceled task whose owner never returns says that its run may still be going', async () => {
    const { id, run, tasks } = await silentOwner();
    await tasks.cancel(id);
    const reason = expect.stringMatching(/may still be going.*id was never stored/);
    await expect.poll(() => tasks.get(id)).toMatchObject({ status: 'canceled', reason });
    expect(run.cancels).toBe(0);
  });

  test('the tasks that arrive together after an outage start a few at a time, so a crash catches few', async () => {
    const as = newTenant();
    const backend = createBackend();
    const [owner, other] = [await replica(backend, 1_500), await replica(backend, 1_500)];
    owner.cut();
    await vi.waitUntil(() => owner.said.some((message) => message.includes('unavailable')), 10_000);
    owner.restore();

    const allSent = Promise.withResolvers<void>();
    backend.onStart = (run) =>
      void allSent.promise.then(() => {
        owner.cut();
        run.checkpoint().push('end');
      });
    const send = () => owner.engine.tasks(as()).send({ text: 'hi' });
    const sent = await Promise.all(Array.from({ length: 40 }, send));
    await expect.poll(() => backend.runs.length, { interval: 5 }).toBeGreaterThan(0);
    allSent.resolve();

    const ended = await Promise.all(sent.map(({ id }) => other.engine.tasks(as()).wait(id)));
    expect(ended.filter(({ status }) => status === 'completed').length).toBeGreaterThanOrEqual(30);
    expect(new Set(backend.runs.map(({ turn }) => turn.taskId)).size).toBe(backend.runs.length);
  });
});
