import { hash } from 'node:crypto';
import { expect, test } from 'vitest';
import { exchangeId, type Store } from '../store/index.ts';
import { answer, at, bodies, claims, entry, newPartition, newRef, taskRecord, writeLog } from './fixtures.ts';

const dueNow = { owner: null, dueInMs: 0 };

export function logContract(store: () => Store): void {
  test('appends only the next entry, and reads in order from any point', async () => {
    const { log } = store();
    const ref = newRef();
    expect(await log.read(ref, 0)).toEqual([]);
    expect(await log.append(entry(ref, 2))).toBe(false);
    await writeLog(store(), ref, 12);
    for (const seq of [1, 5, 12, 14]) expect(await log.append(entry(ref, seq, { body: 'stray' }))).toBe(false);
    expect(await bodies(store(), ref)).toEqual(Array.from({ length: 12 }, (_, index) => `entry ${index + 1}`));
    expect(await log.read(ref, 11)).toEqual([{ seq: 12, body: 'entry 12' }]);
    expect(await log.read(ref, 12)).toEqual([]);
  });

  test.each([1, 2])('of many writers of entry %i, one wins and only its effects are stored', async (seq) => {
    const { log, tasks } = store();
    const ref = newRef();
    await writeLog(store(), ref, seq - 1);
    const commits = Array.from({ length: 12 }, (_, index) => {
      const body = `writer ${index}`;
      return entry(ref, seq, { body, record: taskRecord('task', { status: body }), message: answer(ref, body) });
    });
    const won = await Promise.all(commits.map((commit) => log.append(commit)));
    expect(won.filter(Boolean)).toHaveLength(1);
    const body = `writer ${won.indexOf(true)}`;
    expect(await log.read(ref, seq - 1)).toEqual([{ seq, body }]);
    expect((await tasks.get(ref.partition, 'task'))?.status).toBe(body);
    expect(await log.exchanges(ref.partition, 'chat', 10)).toEqual([body]);
  });

  test('a losing commit leaves no record, message, work or compaction', async () => {
    const { log, tasks, messages } = store();
    const ref = newRef();
    await writeLog(store(), ref, 3);
    const effects = { record: taskRecord('task', { status: 'COMPLETED' }), message: answer(ref, 'x'), work: dueNow };
    for (const seq of [1, 3, 5]) expect(await log.append(entry(ref, seq, { ...effects, compacts: true }))).toBe(false);
    expect(await tasks.get(ref.partition, 'task')).toEqual(taskRecord('task'));
    expect(await messages.get(ref.partition, exchangeId('task'))).toBeUndefined();
    expect(await log.exchanges(ref.partition, 'chat', 10)).toEqual([]);
    expect(await claims(store(), ref)).toBe(false);
    expect(await bodies(store(), ref)).toHaveLength(3);
  });

  test('the record follows the log, and stays when an entry has none', async () => {
    const { log, tasks, messages } = store();
    const ref = newRef();
    await writeLog(store(), ref, 1);
    const end = { status: 'COMPLETED', outputData: { content: 'Hi' }, updatedAt: at(5), completedAt: at(5) };
    await log.append(entry(ref, 2, { record: taskRecord('task', end), message: answer(ref, '["\\u0000"]') }));
    await log.append(entry(ref, 3));
    expect(await tasks.get(ref.partition, 'task')).toEqual(taskRecord('task', end));
    expect(await messages.get(ref.partition, exchangeId('task'))).toEqual(answer(ref, '["\\u0000"]'));
  });

  test('compaction keeps entry 1 and what follows, and a stale writer cannot fill the gap', async () => {
    const { log } = store();
    const ref = newRef();
    await writeLog(store(), ref, 5);
    await log.append(entry(ref, 6, { compacts: true }));
    for (const seq of [2, 5, 6]) expect(await log.append(entry(ref, seq, { body: 'stale' }))).toBe(false);
    expect(await log.append(entry(ref, 7))).toBe(true);
    expect(await bodies(store(), ref)).toEqual(['entry 1', 'entry 6', 'entry 7']);
    expect(await bodies(store(), ref, 3)).toEqual(['entry 6', 'entry 7']);
  });

  test('deleting a task takes its log, work and message, fences a stale writer, and frees the id', async () => {
    const { log, tasks, messages } = store();
    const ref = newRef();
    await writeLog(store(), ref, 2, { work: dueNow });
    await log.append(entry(ref, 3, { record: taskRecord('task'), message: answer(ref, 'old') }));
    await tasks.delete(ref.partition, 'task');
    expect(await log.append(entry(ref, 4, { record: taskRecord('task'), work: dueNow }))).toBe(false);
    expect(await log.read(ref, 0)).toEqual([]);
    expect(await log.heads(ref.partition, ['task'])).toEqual(new Map());
    expect(await tasks.get(ref.partition, 'task')).toBeUndefined();
    expect(await messages.get(ref.partition, exchangeId('task'))).toBeUndefined();
    expect(await log.exchanges(ref.partition, 'chat', 10)).toEqual([]);
    expect(await claims(store(), ref)).toBe(false);
    await expect.poll(() => log.count(ref.partition, {}, 10)).toBe(0);

    await writeLog(store(), ref, 1, { body: 'anew' });
    expect(await bodies(store(), ref)).toEqual(['anew']);
    expect(await tasks.get(ref.partition, 'task')).toEqual(taskRecord('task'));
  });

  test('a plain record and a log never share an id', async () => {
    const { log, tasks } = store();
    const partition = newPartition();
    const plain = (id: string) => taskRecord(id, { caller: null, status: 'PENDING' });
    await tasks.put(partition, plain('plain'));
    await writeLog(store(), newRef(partition, 'logged'), 1);
    expect(await log.append(entry(newRef(partition, 'plain'), 1))).toBe(false);
    expect(await log.append(entry(newRef(partition, 'plain'), 2))).toBe(false);
    expect(await tasks.put(partition, plain('logged'))).toBe(false);
    expect(await tasks.get(partition, 'plain')).toEqual(plain('plain'));
    expect(await tasks.get(partition, 'logged')).toEqual(taskRecord('logged'));
    expect(await log.heads(partition, ['plain', 'logged'])).toEqual(new Map([['logged', 1]]));

    for (const id of ['a', 'b', 'c', 'd']) {
      const [logged, put] = await Promise.all([
        log.append(entry(newRef(partition, id), 1)),
        tasks.put(partition, plain(id)),
      ]);
      expect(put).toBe(!logged);
      expect(await tasks.get(partition, id)).toEqual(logged ? taskRecord(id) : plain(id));
    }
    await tasks.delete(partition, 'plain');
    expect(await log.append(entry(newRef(partition, 'plain'), 1))).toBe(true);
  });

  test('reports the heads of any number of tasks', async () => {
    const partition = newPartition();
    await writeLog(store(), newRef(partition, 't0'), 3);
    await writeLog(store(), newRef(partition, 't149'), 1);
    const asked = [...Array.from({ length: 150 }, (_, index) => `t${index}`), 't0'];
    expect(Object.fromEntries(await store().log.heads(partition, asked))).toEqual({ t0: 3, t149: 1 });
    expect(await store().log.heads(partition, [])).toEqual(new Map());
  });

  test('keeps the winner of two 5 MB bodies, and a 1 MB exchange, exactly', async () => {
    const { log } = store();
    const ref = newRef();
    await writeLog(store(), ref, 1);
    const large = ['a', 'b'].map((letter) => `${letter}é😀\n"\\`.repeat(500_000));
    const exchange = '€'.repeat(350_000);
    const won = await Promise.all(
      large.map((body) => log.append(entry(ref, 2, { body, message: answer(ref, exchange) }))),
    );
    const digests = (texts: string[]) => texts.map((text) => hash('sha256', text));
    expect(digests(await bodies(store(), ref, 1))).toEqual(digests(large.filter((_, index) => won[index])));
    expect(digests(await log.exchanges(ref.partition, 'chat', 1))).toEqual(digests([exchange]));
  });

  test('takes the longest ids, and keeps apart ids that look like parts of keys', async () => {
    const partition = newPartition();
    const taskIds = ['€'.repeat(256), 'a', 'a#1', 'a|1', 'a","1', "'; --"];
    for (const taskId of taskIds) {
      const record = taskRecord(taskId, { contextId: taskId, caller: taskId });
      await writeLog(store(), newRef(partition, taskId), 1, { body: taskId, record });
    }
    await store().tasks.delete(partition, 'a');
    for (const taskId of taskIds)
      expect(await bodies(store(), newRef(partition, taskId))).toEqual(taskId === 'a' ? [] : [taskId]);
  });

  test("gives a conversation's latest exchanges at once, newest first", async () => {
    const { log, tasks } = store();
    const partition = newPartition();
    for (const [second, conversationKey] of [
      [2, 'chat'],
      [1, 'chat'],
      [4, 'other'],
      [3, 'chat'],
    ] as const) {
      const ref = newRef(partition, `t${second}`);
      await writeLog(store(), ref, 1);
      await log.append(
        entry(ref, 2, { message: answer(ref, `said ${second}`, { conversationKey, createdAt: at(second) }) }),
      );
    }
    expect(await log.exchanges(partition, 'chat', 2)).toEqual(['said 3', 'said 2']);
    expect(await log.exchanges(partition, 'chat', 0)).toEqual([]);
    await tasks.delete(partition, 't3');
    await store().messages.delete(partition, exchangeId('t2'));
    expect(await log.exchanges(partition, 'chat', 2)).toEqual(['said 1']);
  });

  test('partitions that use the same ids share nothing', async () => {
    const { log, tasks } = store();
    const ours = newRef();
    const theirs = newRef(`${ours.partition}x`);
    await writeLog(store(), ours, 2, { work: dueNow });
    await log.append(entry(ours, 3, { message: answer(ours, 'ours') }));
    expect(await log.read(theirs, 0)).toEqual([]);
    expect(await log.heads(theirs.partition, ['task'])).toEqual(new Map());
    expect(await log.append(entry(theirs, 4))).toBe(false);
    expect(await log.exchanges(theirs.partition, 'chat', 10)).toEqual([]);
    expect(await claims(store(), theirs)).toBe(false);
    for (const query of [{}, { caller: 'alice' }, { contextId: 'context' }]) {
      await expect.poll(() => log.count(ours.partition, query, 10)).toBe(1);
      expect(await log.list(theirs.partition, query, { limit: 10 })).toEqual([]);
    }
    await writeLog(store(), theirs, 1);
    await tasks.delete(theirs.partition, 'task');
    expect(await bodies(store(), ours)).toHaveLength(3);
    expect(await log.exchanges(ours.partition, 'chat', 10)).toEqual(['ours']);
    expect(await claims(store(), ours)).toBe(true);
  });
}
