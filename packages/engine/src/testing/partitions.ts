import { expect, test } from 'vitest';
import type { IdList, PartitionStore, Store } from '../store/index.ts';
import {
  agentRecord,
  answer,
  at,
  auditLine,
  bodies,
  claims,
  hour,
  keyRecord,
  newPartition,
  newRef,
  settingRecord,
  taskRecord,
  used,
  writeLog,
} from './fixtures.ts';

async function allIds(partitions: PartitionStore, partition: string, list: IdList): Promise<string[]> {
  const found: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await partitions.ids(partition, list, cursor);
    found.push(...page.ids);
    cursor = page.next;
  } while (cursor !== undefined);
  return found.sort();
}

async function fill(store: Store, partition: string): Promise<void> {
  const done = newRef(partition, 'done');
  await store.agents.put(partition, agentRecord('helper'), auditLine(1));
  await store.settings.put(partition, settingRecord('defaults'));
  await store.keys.put(partition, keyRecord('key'));
  await store.tasks.put(partition, taskRecord('plain', { caller: null }));
  await writeLog(store, newRef(partition, 'asks'), 2);
  await writeLog(store, newRef(partition, 'runs'), 1, { work: { owner: null, dueInMs: 0 }, usage: used({ tasks: 1 }) });
  await writeLog(store, done, 1, {
    record: taskRecord('done', { status: 'COMPLETED', completedAt: at(1) }),
    message: answer(done, 'said'),
    work: { owner: null, dueInMs: hour },
  });
}

export function partitionContract(store: () => Store): void {
  test('ids come once each, over several pages', async ({ skip }) => {
    const { partitions, settings } = store();
    if (!partitions) return skip();
    const partition = newPartition();
    const ids = ['a b', 'A', 'é', '😀', ...Array.from({ length: 500 }, (_, index) => `s${index}`)];
    await Promise.all(ids.map((id) => settings.put(partition, settingRecord(id))));
    expect(await allIds(partitions, partition, 'settings')).toEqual(ids.toSorted());
  });

  test("a purge leaves nothing of a partition, and all of one whose name starts with the first's", async ({ skip }) => {
    const { partitions, audit, usage, log } = store();
    if (!partitions) return skip();
    const partition = newPartition();
    const neighbour = `${partition}-2`;
    const contents = async (of: string) => {
      const lists = ['agents', 'settings', 'keys', 'tasks', 'messages', 'openTasks', 'dueTasks'] as const;
      const sums = await usage?.sum(of, { from: '2026-01-01', to: '2026-01-01', groupBy: ['day'] }, 9);
      return {
        lists: await Promise.all(lists.map((list) => allIds(partitions, of, list))),
        rest: [await bodies(store(), newRef(of, 'asks')), await log.exchanges(of, 'chat', 9)].flat(),
        ledger: [...((await audit?.list(of, {}, { limit: 9 })) ?? []), ...(sums ?? [])].length,
      };
    };
    const full = {
      lists: [
        ['helper'],
        ['defaults'],
        ['key'],
        ['asks', 'done', 'plain', 'runs'],
        ['answer-done'],
        ['asks', 'runs'],
        ['done', 'runs'],
      ],
      rest: ['entry 1', 'entry 2', 'said'],
      ledger: [audit, usage].filter(Boolean).length,
    };
    for (const name of [partition, neighbour]) await fill(store(), name);
    await expect.poll(() => contents(partition)).toEqual(full);

    let cursor: string | undefined;
    do cursor = await partitions.purge([partition], cursor);
    while (cursor !== undefined);
    await expect.poll(() => contents(partition)).toEqual({ lists: Array(7).fill([]), rest: [], ledger: 0 });
    expect(await contents(neighbour)).toEqual(full);
    expect(await claims(store(), newRef(partition, 'runs'))).toBe(false);
    expect(await claims(store(), newRef(neighbour, 'runs'))).toBe(true);
  });
}
