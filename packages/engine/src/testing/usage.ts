import { beforeEach, expect, test } from 'vitest';
import { type BudgetRecord, noUsage, type Store, type UsageQuery, type UsageStore } from '../store/index.ts';
import { at, auditLine, entry, newPartition, newRef, used, writeLog } from './fixtures.ts';

const january = { from: '2026-01-01', to: '2026-01-31', groupBy: [] };

/** Skipped for a store without `usage`. */
export function usageContract(store: () => Store): void {
  let ledger: UsageStore;
  beforeEach(({ skip }) => {
    ledger = store().usage ?? skip();
  });

  test('only the entry that wins is counted, and it stays counted when the task is deleted', async () => {
    const { log, tasks } = store();
    const ref = newRef();
    await writeLog(store(), ref, 1, { usage: used({ tasks: 1, unpricedTasks: 1, unknownTasks: 1 }) });
    const report = used({ unknownTasks: -1, inputTokens: 1e12, outputTokens: 7, nanoCost: 1e24 });
    await Promise.all([1, 2, 3].map(() => log.append(entry(ref, 2, { usage: report }))));
    await log.append(entry(ref, 1, { usage: used({ tasks: 1 }) }));
    await tasks.delete(ref.partition, ref.taskId);
    expect(await ledger.sum(ref.partition, january, 10)).toEqual([
      { tasks: 1, unknownTasks: 0, unpricedTasks: 1, inputTokens: 1e12, outputTokens: 7, nanoCost: 1e24 },
    ]);
    expect(await ledger.sum(newPartition(), january, 10)).toEqual([]);
  });

  test('many tasks of one caller at once are all counted', async () => {
    const partition = newPartition();
    const refs = Array.from({ length: 40 }, (_, index) => newRef(partition, `t${index}`));
    await Promise.all(
      refs.map(async (ref) => {
        await writeLog(store(), ref, 1, { usage: used({ tasks: 1 }) });
        await store().log.append(entry(ref, 2, { usage: used({ outputTokens: 3 }) }));
      }),
    );
    expect(await ledger.sum(partition, january, 10)).toEqual([{ ...noUsage(), tasks: 40, outputTokens: 120 }]);
  });

  test('sums are grouped, filtered, and cut at midnight in UTC', async () => {
    const partition = newPartition();
    const changes = [
      used({ tasks: 1, at: Date.parse('2025-12-31T23:59:59.999Z') }),
      used({ tasks: 2, at: Date.parse('2026-01-01T00:00:00.000Z') }),
      used({ tasks: 4, caller: "bob 'é'" }),
      used({ tasks: 8, agent: 'other', at: Date.parse('2026-01-31T23:59:59.999Z') }),
      used({ tasks: 16, at: Date.parse('2026-02-01T00:00:00.000Z') }),
    ];
    for (const [index, usage] of changes.entries())
      await writeLog(store(), newRef(partition, `t${index}`), 1, { usage });
    async function tasksBy(query: Partial<UsageQuery>, limit = 10): Promise<string[]> {
      const sums = await ledger.sum(partition, { ...january, ...query }, limit);
      return sums.map(({ day, agent, caller, tasks }) => [day, agent, caller, tasks].join('|')).sort();
    }
    expect(await tasksBy({})).toEqual(['|||14']);
    expect(await tasksBy({ groupBy: ['day'] })).toEqual(['2026-01-01|||6', '2026-01-31|||8']);
    expect(await tasksBy({ groupBy: ['agent', 'caller'] })).toEqual([
      '|helper|alice|2',
      "|helper|bob 'é'|4",
      '|other|alice|8',
    ]);
    expect(await tasksBy({ caller: 'alice' })).toEqual(['|||10']);
    expect(await tasksBy({ agentIds: ['helper'] })).toEqual(['|||6']);
    expect(await tasksBy({ agentIds: [] })).toEqual([]);
    expect(await tasksBy({ groupBy: ['agent', 'caller'] }, 2)).toHaveLength(2);
  });

  test('restored sums count once, beside what is counted here', async () => {
    const ref = newRef();
    const sums = [{ ...noUsage(), day: '2026-01-01', agent: 'helper', caller: 'alice', tasks: 5, nanoCost: 1e20 }];
    await ledger.restore(ref.partition, sums);
    await writeLog(store(), ref, 1, { usage: used({ tasks: 1 }) });
    await ledger.restore(ref.partition, sums);
    await ledger.restore(ref.partition, []);
    expect(await ledger.sum(ref.partition, january, 10)).toEqual([{ ...noUsage(), tasks: 6, nanoCost: 1e20 }]);
  });

  test('a budget is replaced or removed only as it was seen, with its record', async () => {
    const { budgets } = ledger;
    const partition = newPartition();
    const first: BudgetRecord = {
      id: 'key:k',
      limits: { cost: 0.1 },
      updatedBy: 'olga',
      createdAt: at(0),
      updatedAt: at(0),
    };
    const second = { ...first, limits: { tasks: 0, tokens: 2 ** 53 - 1 }, updatedAt: at(1) };
    expect(await budgets.replace(partition, first, undefined, auditLine(1))).toBe(true);
    expect(await budgets.replace(partition, second, undefined, auditLine(51))).toBe(false);
    expect(await budgets.replace(partition, second, first, auditLine(2))).toBe(true);
    expect(await budgets.remove(partition, first, auditLine(52))).toBe(false);
    expect(await budgets.get(partition, first.id)).toEqual(second);
    expect(await budgets.all(partition)).toEqual([second]);
    expect(await budgets.all(newPartition())).toEqual([]);
    expect(await budgets.remove(partition, second, auditLine(3))).toBe(true);
    expect(await budgets.get(partition, first.id)).toBeUndefined();
    const { audit } = store();
    if (audit) expect(await audit.list(partition, {}, { limit: 10 })).toEqual([3, 2, 1].map((n) => auditLine(n)));
  });
}
