import { expect, test } from 'vitest';
import type { Store } from '../store/index.ts';
import { answer, at, entry, firstPage, keyRecord, newPartition, newRef, taskRecord, writeLog } from './fixtures.ts';

/** The members and arguments that a store may do without. Each test is skipped if it does. */
export function optionalContract(store: () => Store): void {
  test("size gives the bytes of a task's entries", async ({ skip }) => {
    const { log, tasks } = store();
    if (!log.size) return skip();
    const ref = newRef();
    expect(await log.size(ref)).toBe(0);
    await writeLog(store(), ref, 1, { body: '€'.repeat(200_000) });
    await log.append(entry(ref, 2, { body: 'four' }));
    await log.append(entry(ref, 2, { body: 'a loser' }));
    expect(await log.size(ref)).toBe(600_004);
    expect(await log.size(newRef())).toBe(0);
    await tasks.delete(ref.partition, ref.taskId);
    expect(await log.size(ref)).toBe(0);
    await writeLog(store(), ref, 1, { body: 'anew' });
    expect(await log.size(ref)).toBe(4);
  });

  test('swap writes a key for one of those who saw it, and never a revoked one', async ({ skip }) => {
    const { keys } = store();
    if (!keys.swap) return skip();
    const [partition, seen] = [newPartition(), keyRecord('key')];
    expect(await keys.swap(partition, seen, seen)).toBe(false);
    await keys.put(partition, seen);
    const rivals = ['one', 'two'].map((hash) => ({ ...seen, hash, expiresAt: at(20) }));
    const wrote = await Promise.all(rivals.map((rival) => keys.swap?.(partition, rival, seen)));
    expect([await keys.get(partition, 'key')]).toEqual(rivals.filter((_, index) => wrote[index]));
    const revoked = { ...seen, revokedAt: at(1) };
    await keys.put(partition, revoked);
    expect(await keys.swap(partition, { ...seen, hash: 'three' }, seen)).toBe(false);
    expect(await keys.get(partition, 'key')).toEqual(revoked);
  });

  test('rewrite changes bodies of any size, and nothing else', async ({ skip }) => {
    const { log } = store();
    if (!log.rewrite) return skip();
    const [ref, neighbour] = [newRef(), newRef()];
    const bodies = (word: string) => [`${word}${'€'.repeat(300_000)}${word}`, 'kept', `last ${word}`];
    await writeLog(store(), neighbour, 1, { body: 'old' });
    for (const [index, body] of bodies('old').entries())
      await log.append(entry(ref, index + 1, { body, ...(index === 0 && { record: taskRecord('task') }) }));
    const longer = 'new'.repeat(100_000);
    const rewrite = (from: string, to: string) => log.rewrite?.(ref, (body) => body.replaceAll(from, to));
    await Promise.all([rewrite('old', longer), rewrite('old', longer)]);
    await rewrite(longer, 'last');
    expect(await log.read(ref, 0)).toEqual(bodies('last').map((body, index) => ({ seq: index + 1, body })));
    expect(await log.read(neighbour, 0)).toEqual([{ seq: 1, body: 'old' }]);
    expect(await log.append(entry(ref, 4))).toBe(true);
    await log.rewrite(newRef(), () => 'of no task');
  });

  test('a summary lasts from its record to the next', async ({ skip }) => {
    const { log, tasks } = store();
    if (!log.summaries) return skip();
    const ref = newRef();
    const current = () => log.summaries?.(ref.partition, ['task', 'absent']);
    await writeLog(store(), ref, 2, { summary: '' });
    expect(await current()).toEqual([{ record: taskRecord('task'), summary: '' }]);
    expect(await log.summaries(newPartition(), ['task'])).toEqual([]);
    expect(await log.summaries(ref.partition, [])).toEqual([]);

    const paused = { record: taskRecord('task', { status: 'INPUT_REQUIRED' }), summary: '€'.repeat(10_000) };
    await log.append(entry(ref, 3, paused));
    await log.append(entry(ref, 3, { ...paused, summary: 'a loser' }));
    await log.append(entry(ref, 4));
    expect(await current()).toEqual([paused]);
    expect(await tasks.get(ref.partition, 'task')).toEqual(paused.record);

    await log.append(entry(ref, 5, { record: taskRecord('task') }));
    expect(await current()).toEqual([]);
    await log.append(entry(ref, 6, paused));
    expect(await current()).toEqual([paused]);
    await tasks.delete(ref.partition, 'task');
    expect(await current()).toEqual([]);
  });

  test('a forgotten summary stays away until the next', async ({ skip }) => {
    const { log } = store();
    if (!log.forgetSummary) return skip();
    const ref = newRef();
    const current = () => log.summaries?.(ref.partition, ['task']);
    await writeLog(store(), ref, 1, { summary: 'first' });
    await log.forgetSummary(ref);
    await log.append(entry(ref, 2));
    expect(await current()).toEqual([]);
    await log.append(entry(ref, 3, { record: taskRecord('task'), summary: 'next' }));
    expect(await current()).toMatchObject([{ summary: 'next' }]);
  });

  test('exchanges stop at the first that would pass maxBytes', async ({ skip }) => {
    const { log, messages } = store();
    const partition = newPartition();
    const said = ['old', '€'.repeat(300_000), 'né', 'new'];
    for (const [second, exchange] of said.entries()) {
      const ref = newRef(partition, `t${second}`);
      await writeLog(store(), ref, 1, { message: answer(ref, exchange, { createdAt: at(second) }) });
    }
    const brief = () => messages.list(partition, {}, { ...firstPage, withoutExchange: true });
    await expect.poll(async () => (await brief()).map(({ taskId }) => taskId)).toEqual(['t3', 't2', 't1', 't0']);
    const within = async (maxBytes: number) => (await log.exchanges(partition, 'chat', 10, maxBytes)).length;
    if ((await within(0)) === said.length) return skip();
    const budgets = [2, 3, 5, 6, 100, 900_005, 900_006, 900_009];
    expect(await Promise.all(budgets.map(within))).toEqual([0, 1, 1, 2, 2, 2, 3, 4]);
    expect(await log.exchanges(partition, 'chat', 10, 100)).toEqual(['new', 'né']);
  });

  test("now gives the store's time", async ({ skip }) => {
    const before = Date.now();
    const now = await store().now?.();
    if (!now) return skip();
    expect(now.getTime()).toBeGreaterThan(before - 5_000);
    expect(now.getTime()).toBeLessThan(Date.now() + 5_000);
  });
}
