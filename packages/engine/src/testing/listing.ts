import { expect, test } from 'vitest';
import type { Store, TaskPosition, TaskQuery } from '../store/index.ts';
import { at, entry, ids, newPartition, newRef, taskRecord, writeLog } from './fixtures.ts';

export function listingContract(store: () => Store): void {
  test('lists and counts tasks that have a log, by every filter', async () => {
    const { log, tasks } = store();
    const partition = newPartition();
    const records = [
      taskRecord('a', { updatedAt: at(1) }),
      taskRecord('b', { updatedAt: at(2), caller: 'bob', status: 'INPUT_REQUIRED', awaitingApproval: true }),
      taskRecord('c', { updatedAt: at(3), agentId: 'buyer', contextId: 'other' }),
    ];
    for (const record of records) await writeLog(store(), newRef(partition, record.id), 1, { record });
    await tasks.put(partition, taskRecord('plain', { caller: null }));
    const cases: [TaskQuery, string][] = [
      [{}, 'cba'],
      [{ caller: 'alice' }, 'ca'],
      [{ caller: undefined, agentIds: ['buyer', 'nobody'] }, 'c'],
      [{ agentIds: [] }, ''],
      [{ agentIds: [...Array.from({ length: 150 }, (_, index) => `agent${index}`), 'helper'] }, 'ba'],
      [{ contextId: 'context' }, 'ba'],
      [{ contextId: 'context', caller: 'alice' }, 'a'],
      [{ status: 'SUBMITTED' }, 'ca'],
      [{ awaitingApproval: true }, 'b'],
      [{ awaitingApproval: true, caller: 'alice' }, ''],
      [{ awaitingApproval: true, contextId: 'other' }, ''],
      [{ updatedSince: at(2) }, 'cb'],
      [{ updatedSince: new Date(-1) }, 'cba'],
      [{ updatedSince: new Date('9999-01-01') }, ''],
    ];
    for (const [query, expected] of cases) {
      await expect.poll(async () => ids(await log.list(partition, query, { limit: 10 })).join('')).toBe(expected);
      await expect.poll(() => log.count(partition, query, 10)).toBe(expected.length);
    }
    expect(await log.count(partition, {}, 2)).toBe(2);
    const after = { id: 'a', updatedAt: at(1) };
    expect(await log.list(partition, { updatedSince: at(2) }, { after, limit: 10 })).toEqual([]);

    const answered = taskRecord('b', { updatedAt: at(4), caller: 'bob', status: 'IN_PROGRESS' });
    await log.append(entry(newRef(partition, 'b'), 2, { record: answered }));
    await expect.poll(() => log.list(partition, {}, { limit: 1 })).toEqual([{ id: 'b', updatedAt: at(4) }]);
    await expect.poll(() => log.count(partition, { awaitingApproval: true }, 10)).toBe(0);
  });

  test('pages through equal timestamps without a gap or a repeat', async () => {
    const { log } = store();
    const partition = newPartition();
    const records = Array.from({ length: 14 }, (_, index) =>
      taskRecord(`t${index + 10}`, { updatedAt: at(index < 9 ? 1 : 2), status: index % 2 ? 'FAILED' : 'COMPLETED' }),
    );
    await Promise.all(records.map((record) => writeLog(store(), newRef(partition, record.id), 1, { record })));
    await expect.poll(() => log.count(partition, {}, 100)).toBe(14);
    for (const status of [undefined, 'FAILED']) {
      const seen: TaskPosition[] = [];
      for (let page = 0; page < 6; page++)
        seen.push(...(await log.list(partition, { status }, { after: seen.at(-1), limit: 3 })));
      expect(ids(seen)).toEqual(ids(records.filter((record) => !status || record.status === status)).reverse());
    }
  });
}
