import { hasPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { postgresDatabase, withoutLeftovers } from '../../../a2a-daemon/test/support/stores.ts';
import type { Access, TaskUpdate } from '../../src/index.ts';
import type { Store, TaskLogStore } from '../../src/store/index.ts';
import type { TestDatabase } from '../../src/testing/index.ts';
import { type Backend, createBackend, newTenant, type Run, say, startEngine } from './rig.ts';

describe.skipIf(!hasPostgres)('what is read from the store', () => {
  let database: TestDatabase;
  beforeAll(async () => {
    database = await postgresDatabase();
  });
  afterAll(() => database.close());

  /** A replica that notes each call that it makes about one partition, and how long the result was. */
  async function replica(backend: Backend, { partition }: Access, without: { watch?: true; summaries?: true } = {}) {
    const real = withoutLeftovers(await database.open());
    onTestFinished(() => real.close());
    const calls: { name: string; args: unknown[]; length: number }[] = [];
    const noted = Object.entries(real.log).map(([name, method]) => [
      name,
      async (...args: unknown[]) => {
        const result = await method(...args);
        if ((Object(args[0]).partition ?? args[0]) === partition)
          calls.push({ name, args, length: JSON.stringify(result ?? '').length });
        return result;
      },
    ]);
    const log: TaskLogStore = { ...Object.fromEntries(noted), ...(without.summaries && { summaries: undefined }) };
    const store: Store = { ...real, log, watch: without.watch ? undefined : real.watch };
    const engine = startEngine(store, backend);
    const made = (name: string) => calls.filter((call) => call.name === name);
    return {
      ...{ engine, calls, made },
      lengthRead: () => calls.reduce((sum, { length }) => sum + length, 0),
      /** Resolves once the partition has been polled that many more times. */
      async polled(times: number) {
        const before = made('list').length;
        await expect.poll(() => made('list').length).toBeGreaterThanOrEqual(before + times);
      },
    };
  }

  const large = 'x'.repeat(1_000_000);
  const asks = (action: string) => (run: Run) => run.checkpoint().askApproval('a', action, { keepOpen: false });
  const repeat = <T>(times: number, make: (index: number) => Promise<T>) =>
    Promise.all(Array.from({ length: times }, (_, index) => make(index)));

  test('a list reads no log, and gives what the logs would', async () => {
    const [as, backend] = [newTenant(), createBackend()];
    const [writer, reader] = [await replica(backend, as()), await replica(backend, as())];
    const plain = await replica(backend, as(), { summaries: true });
    const tasks = writer.engine.tasks(as());
    const settle = async (text: string, onStart: Backend['onStart']) => {
      backend.onStart = onStart;
      return tasks.wait((await tasks.send({ text: text + large })).id);
    };
    await settle('done', (run) =>
      run.push(large, { type: 'usage', usage: { inputTokens: 1, outputTokens: 2 } }, 'end'),
    );
    await settle('\0 and \ud800', (run) => run.push(new Error('It broke.')));
    await settle('waits', asks('rm a'));
    await tasks.cancel((await settle('withdrawn', asks('rm b'))).id);

    for (const access of [as(), as('ann', 'approver'), as('mallory')]) {
      for (const detail of ['brief', 'summary'] as const) {
        const listed = await reader.engine.tasks(access).list({ detail });
        expect(listed).toEqual(await plain.engine.tasks(access).list({ detail }));
        expect(listed.tasks).toHaveLength({ alice: 4, ann: 1 }[access.principal.subject] ?? 0);
      }
    }
    expect((await reader.engine.tasks(as()).approvals()).approvals).toMatchObject([{ action: 'rm a' }]);
    expect(reader.made('read')).toEqual([]);
    expect(reader.lengthRead()).toBeLessThan(30_000);
    expect(plain.lengthRead()).toBeGreaterThan(4 * large.length);
  });

  test('an action that is too long for a summary is still listed whole', async () => {
    const [as, backend] = [newTenant(), createBackend()];
    const [writer, reader] = [await replica(backend, as()), await replica(backend, as())];
    backend.onStart = asks(large);
    await (await writer.engine.send(as(), say('hi'))).settled();
    const tasks = reader.engine.tasks(as('ann', 'approver'));
    expect((await tasks.list({ detail: 'brief' })).tasks).toMatchObject([{ waitingFor: 'approval' }]);
    expect(reader.made('read')).toEqual([]);
    expect((await tasks.approvals()).approvals[0]?.action).toHaveLength(large.length);
  });

  test('a page of whole tasks ends early when they are large, and the next goes on from there', async () => {
    const [as, backend] = [newTenant(), createBackend()];
    const tasks = (await replica(backend, as())).engine.tasks(as());
    backend.onStart = (run) => run.push('end');
    const sent = await repeat(9, async () => (await tasks.wait((await tasks.send({ text: large.repeat(4) })).id)).id);
    const first = await tasks.list({ detail: 'whole' });
    const second = await tasks.list({ detail: 'whole', after: first.next });
    expect([first.tasks.length, second.next]).toEqual([8, undefined]);
    expect([...first.tasks, ...second.tasks].map(({ id }) => id).sort()).toEqual(sent.sort());
  });

  test.each([
    { side: 'caller', text: large, answer: 'ok' },
    { side: 'agent', text: 'hi', answer: large.repeat(2) },
  ])('history is cut before it is read, after long turns of the $side', async ({ text, answer }) => {
    const [as, backend] = [newTenant(), createBackend()];
    const { engine, calls, made } = await replica(backend, as());
    const turn = async (text: string, answer: string) => {
      backend.onStart = (run) => run.push(answer, 'end');
      await (await engine.send(as(), say(text, { contextId: 'chat' }))).settled();
    };
    for (let count = 0; count < 3; count++) await turn(text, answer);
    await turn('one', 'two');
    calls.length = 0;
    await turn('three', 'four');
    expect(backend.runs.at(-1)?.turn.history.map(({ parts }) => parts)).toEqual([
      [{ type: 'text', text: 'one' }],
      [{ type: 'text', text: 'two' }],
    ]);
    expect(made('exchanges').map(({ length }) => length < 2_000)).toEqual([true]);
  });

  test('the feeds of a partition share one poller, which stops with the last of them', async () => {
    const [as, backend] = [newTenant(), createBackend()];
    const [writer, reader] = [await replica(backend, as()), await replica(backend, as(), { watch: true })];
    const clock = await replica(backend, as(), { watch: true });
    onTestFinished(clock.engine.tasks(as()).watchStatuses(() => {}));
    const ended = new Set<number>();
    const stops = await repeat(200, async (index) => {
      const tasks = reader.engine.tasks(as(`olga ${index}`, 'operator'));
      const note = (status: string) => status === 'completed' && ended.add(index);
      if (index % 2) return tasks.watchStatuses(({ status }) => note(status));
      return tasks.watchAll((_id, update) => update.type === 'status' && note(update.task.status));
    });
    backend.onStart = (run) => run.push('Hello', 'end');
    await writer.engine.send(as(), say('hi'));
    await expect.poll(() => ended.size).toBe(200);
    await clock.polled(10);
    expect(reader.calls.length).toBeLessThan(3 * clock.made('list').length);

    for (const stop of stops) stop();
    await clock.polled(2);
    reader.calls.length = 0;
    await clock.polled(5);
    expect(reader.calls).toEqual([]);
  });

  test.each([{}, { watch: true }, { summaries: true }] as const)(
    'a feed holds no paused task, and takes it up again when it moves, without %o',
    async (without) => {
      const [as, backend] = [newTenant(), createBackend()];
      const [writer, reader] = [await replica(backend, as()), await replica(backend, as(), without)];
      const updates: [string, TaskUpdate][] = [];
      const statuses = new Map<string, string>();
      reader.engine.tasks(as()).watchAll((id, update) => updates.push([id, update]));
      reader.engine.tasks(as()).watchStatuses(({ id, status }) => statuses.set(id, status));
      const shown = (id: string) =>
        updates.flatMap(([of, update]) => (of === id && update.type === 'status' ? update.task.status : []));
      backend.onStart = (run) => asks('rm a')(run.push('Before. '));
      const paused = await repeat(5, async () => (await writer.engine.send(as(), say('hi'))).settled());
      for (const { id } of paused) {
        await expect.poll(() => [shown(id).at(-1), statuses.get(id)]).toEqual(['input-required', 'input-required']);
      }
      await reader.polled(3);
      reader.calls.length = 0;
      await reader.polled(3);
      // The poll asks for the head of every task that is in memory.
      expect([...reader.made('heads'), ...reader.made('read')]).toEqual([]);

      const { id, pause } = paused[0]!;
      for (const run of backend.runs) run.push('After.', 'end');
      await writer.engine.tasks(as()).decide(id, String(pause?.id), { approved: true });
      await expect.poll(() => statuses.get(id)).toBe('completed');
      await expect.poll(() => shown(id).slice(-3)).toEqual(['input-required', 'working', 'completed']);
      let answer = '';
      for (const [of, update] of updates) {
        if (of === id && update.type === 'text') answer += update.text;
        if (of === id && update.type === 'replace') answer = update.answer;
      }
      expect(answer).toBe((await writer.engine.get(as(), id)).answer);
      expect(answer).toMatch(/^Before\.\s+After\.$/);
    },
  );

  test('a feed of statuses reads no log, and shows each reader only what it may see', async () => {
    const [as, backend] = [newTenant(), createBackend()];
    const [writer, reader] = [await replica(backend, as()), await replica(backend, as())];
    const follow = (access: Access) => {
      const seen: object[] = [];
      reader.engine.tasks(access).watchStatuses((task) => seen.push(task));
      return seen;
    };
    const [alice, ann, mallory] = [follow(as()), follow(as('ann', 'approver')), follow(as('mallory'))];
    backend.onStart = asks('rm a');
    const { id } = await (await writer.engine.send(as(), say(`Secret ${large}`))).settled();
    await expect.poll(() => ann).toMatchObject([{ id, preview: '', pause: { action: 'rm a' } }]);
    await writer.engine.cancel(as(), id);
    await expect
      .poll(() => alice.at(-1))
      .toMatchObject({ status: 'canceled', preview: expect.stringMatching(/^Secret/) });
    expect(ann).toMatchObject([{}, { status: 'canceled', preview: '' }]);
    expect([mallory, reader.made('read')]).toEqual([[], []]);
  });
});
