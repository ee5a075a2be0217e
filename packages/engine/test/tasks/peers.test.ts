import { hasPostgres, type PostgresServer, runSql, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openPostgresStore } from '../../../a2a-daemon/src/index.ts';
import { withoutLeftovers } from '../../../a2a-daemon/test/support/stores.ts';
import type { Commit, Signal, Store } from '../../src/store/index.ts';
import { createBackend, newTenant, say, startEngine, watch } from './rig.ts';

describe.skipIf(!hasPostgres)('replicas that tell each other what they read', () => {
  let server: PostgresServer;
  let url: string;
  beforeAll(async () => {
    server = await startPostgres();
    url = await server.createDatabase();
  });
  afterAll(() => server.close());

  /** It never polls, so whatever it learns it was told. Text that nobody reads waits five seconds. */
  async function replica(backend: ReturnType<typeof createBackend>, timing = {}) {
    const real = withoutLeftovers(await openPostgresStore({ url }));
    onTestFinished(() => real.close());
    const commits: Commit[] = [];
    const reported: string[] = [];
    const link = { heard: [] as Signal['kind'][], isDeaf: false, canHear: () => false, beforeList: async () => {} };
    real.watch?.((refs) => reported.push(...refs.map(({ taskId }) => taskId)));
    const store: Store = {
      ...real,
      log: {
        ...real.log,
        append: (commit) => real.log.append(commit).finally(() => commits.push(commit)),
        list: (...query) => link.beforeList().then(() => real.log.list(...query)),
      },
      joinSignals(listener) {
        const joined = real.joinSignals!((signal) => {
          link.heard.push(signal.kind);
          if (!link.isDeaf) listener(signal);
        });
        link.canHear = joined.canHear;
        return joined;
      },
    };
    const engine = startEngine(store, backend, { timing: { flushMs: 200, pollMs: 3_600_000, ...timing } });
    await expect.poll(link.canHear).toBe(true);
    return { engine, commits, reported, link };
  }

  async function running(timing = {}) {
    const [backend, as] = [createBackend(), newTenant()];
    const [owner, other] = [await replica(backend), await replica(backend, timing)];
    async function start() {
      const [runs, commits] = [backend.runs.length, owner.commits.length];
      const sent = await owner.engine.send(as(), say('hi'));
      const seen = watch(sent);
      await expect.poll(() => owner.commits.length).toBe(commits + 2);
      const run = backend.runs[runs]!;
      async function says(text: string) {
        run.push(text);
        await expect.poll(() => seen.answer.endsWith(text)).toBe(true);
      }
      return { id: sent.snapshot.id, run, seen, says };
    }
    return { as, owner, other, start, ...(await start()) };
  }

  const progress = { type: 'progress', progress: { kind: 'tool', tool: 'search', status: 'started' } } as const;

  test('text that nobody else reads waits, where progress does not, and no commit is reported', async () => {
    const { as, owner, other, id, run, says, start } = await running();
    const second = await start();
    await says('Hello');
    run.checkpoint();
    // By the time of this flush, an ordinary one of the first task's text would have come too.
    second.run.push(progress);
    await expect.poll(() => owner.commits.length).toBe(5);
    run.push('end');
    await expect.poll(() => owner.commits.length).toBe(6);
    expect(owner.commits.filter(({ taskId }) => taskId === id)).toHaveLength(3);

    await other.engine.subscribe(as(), second.id);
    await expect.poll(() => owner.link.heard).toContain('follow');
    second.run.push('end');
    await expect.poll(() => other.reported).toEqual([second.id]);
  });

  test('a get, a whole list and a cancel elsewhere have all the text that the owner has shown', async () => {
    const { as, other, id, says } = await running();
    await says('one ');
    expect((await other.engine.get(as(), id)).answer).toBe('one ');
    await says('two ');
    expect((await other.engine.list(as(), { detail: 'whole' })).tasks[0].answer).toBe('one two ');
    await says('three');
    expect(await other.engine.cancel(as(), id)).toMatchObject({ status: 'canceled', answer: 'one two three' });
  });

  test('a subscriber elsewhere gets what was kept back, and then each piece as it comes', async () => {
    const { as, other, id, run, says } = await running();
    await says('one ');
    const seen = watch(await other.engine.subscribe(as(), id));
    await expect.poll(() => seen.answer).toBe('one ');
    await says('two');
    await expect.poll(() => seen.answer).toBe('one two');
    run.push('end');
    await expect.poll(() => seen.statuses).toEqual(['working', 'completed']);
  });

  test('a subscriber that came during a pause is told by whichever replica goes on', async () => {
    const { as, owner, other, id, run, seen: atOwner } = await running();
    run.push({ type: 'pause', pause: { kind: 'question', id: 'q', parts: [{ type: 'text', text: 'More?' }] } });
    await expect.poll(() => atOwner.statuses).toContain('input-required');
    const seen = watch(await other.engine.subscribe(as(), id));
    await owner.engine.send(as(), say('yes', { taskId: id }));
    run.push('more', 'end');
    await expect.poll(() => seen).toMatchObject({ answer: 'more', ended: true });
  });

  test('a feed elsewhere hears of its own partition, and of no other', async () => {
    const { as, owner, other, start } = await running();
    const statuses: string[] = [];
    onTestFinished(other.engine.tasks(as()).watchStatuses(({ status }) => statuses.push(status)));
    await expect.poll(() => owner.link.heard).toContain('watch');
    const { id, run } = await start();
    await owner.engine.send(newTenant()(), say('hi'));
    run.push('end');
    await expect.poll(() => statuses).toContain('completed');
    expect(new Set(other.reported)).toEqual(new Set([id]));
  });

  test('a new feed gets a task that ended before its owner heard of the feed', async () => {
    const { as, owner, other, run, seen } = await running();
    owner.link.isDeaf = true;
    const ended = Promise.withResolvers<void>();
    other.link.beforeList = () => ended.promise;
    const statuses: string[] = [];
    onTestFinished(other.engine.tasks(as()).watchStatuses(({ status }) => statuses.push(status)));
    run.push('end');
    await expect.poll(() => seen.statuses).toContain('completed');
    ended.resolve();
    await expect.poll(() => statuses).toContain('completed');
  });

  test('a read does not hang on an owner that does not answer, and a lost wish is made again', async () => {
    const { as, owner, other, id, run, says } = await running({ pollMs: 25 });
    owner.link.isDeaf = true;
    await says('one ');
    expect((await other.engine.get(as(), id)).answer).toBe('');
    const seen = watch(await other.engine.subscribe(as(), id));
    await expect.poll(() => owner.link.heard).toContain('follow');
    owner.link.isDeaf = false;
    run.push(progress);
    await expect.poll(() => seen.answer).toBe('one ');
    await says('two');
    await expect.poll(() => other.reported).toContain(id);
  });

  test('once a replica of the first release has been heard, everything is stored and reported', async () => {
    const { owner, other, id, says } = await running();
    await runSql(url, `select pg_notify('a2a_task_changes', e'${crypto.randomUUID()}\\n["a#b","task"]')`);
    await expect.poll(() => owner.link.heard).toContain('deaf-peer');
    await says('Hello');
    await expect.poll(() => other.reported).toContain(id);
  });
});
