import { nanosPerUnit } from '../log/usage-change.ts';
import { type BudgetLimits, noUsage, type UsageCounts, type UsageStore } from '../store/usage.ts';

/** The id of a partition's own budget. A key's is its subject, which starts with `key:`. */
export const partitionBudget = 'partition';

export const measures = ['tasks', 'tokens', 'cost'] as const;
export type Spending = Required<BudgetLimits>;

export function spendingOf({ tasks, inputTokens, outputTokens, nanoCost }: UsageCounts): Spending {
  return { tasks, tokens: inputTokens + outputTokens, cost: nanoCost / nanosPerUnit };
}

/** What counts against a budget on these days. */
export async function readCounts(
  ledger: UsageStore,
  partition: string,
  id: string,
  { from, to }: { from: string; to: string },
): Promise<UsageCounts> {
  if (to < from) return noUsage();
  const caller = id === partitionBudget ? undefined : id;
  return (await ledger.sum(partition, { from, to, groupBy: [], caller }, 1))[0] ?? noUsage();
}

/** The first limit that has been reached. */
export function spentMeasure(limits: BudgetLimits, used: Spending): keyof Spending | undefined {
  return measures.find((measure) => used[measure] >= (limits[measure] ?? Number.POSITIVE_INFINITY));
}
