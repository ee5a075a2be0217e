import type { EditedCollection } from './records.ts';

/** Whole numbers that add up. `nanoCost` is in billionths of the currency's unit. */
export const usageCounters = [
  'tasks',
  'unknownTasks',
  'unpricedTasks',
  'inputTokens',
  'outputTokens',
  'nanoCost',
] as const;

export type UsageCounts = Record<(typeof usageCounters)[number], number>;

/** What one entry of a task's log adds to the ledger. */
export interface UsageChange extends UsageCounts {
  /** Epoch milliseconds. It counts for this day in UTC. */
  at: number;
  agent: string;
  caller: string;
}

export type UsageGroup = 'day' | 'agent' | 'caller';

export interface UsageQuery {
  /** Days such as `2026-03-31`, both inclusive. */
  from: string;
  to: string;
  groupBy: readonly UsageGroup[];
  agentIds?: readonly string[];
  caller?: string;
}

/** It has the fields that it was grouped by. */
export type UsageSum = UsageCounts & Partial<Record<UsageGroup, string>>;

/** The most for one calendar month in UTC. What is left out has no limit. */
export type BudgetLimits = { tasks?: number; tokens?: number; cost?: number };

export interface BudgetRecord {
  /** `partition`, or the subject of a key. */
  id: string;
  limits: BudgetLimits;
  updatedBy: string;
  createdAt: Date;
  updatedAt: Date;
}

/** A store with this member counts the `usage` of each `Commit` that wins, once, and keeps it when the task is deleted. */
export interface UsageStore {
  /** At most `limit` groups that have any usage, in any order. */
  sum(partition: string, query: UsageQuery, limit: number): Promise<UsageSum[]>;
  /** Brings in what another store counted, one sum for a day, agent and caller. Doing it again adds nothing. */
  restore(partition: string, sums: readonly Required<UsageSum>[]): Promise<void>;
  readonly budgets: Required<Pick<EditedCollection<BudgetRecord>, 'get' | 'replace' | 'remove'>> & {
    all(partition: string): Promise<BudgetRecord[]>;
  };
}

export function noUsage(): UsageCounts {
  return { tasks: 0, unknownTasks: 0, unpricedTasks: 0, inputTokens: 0, outputTokens: 0, nanoCost: 0 };
}

/** Adds `more` to `sum`, and returns that. */
export function addCounts<Sum extends UsageCounts>(sum: Sum, more: UsageCounts): Sum {
  const counts: UsageCounts = sum;
  for (const name of usageCounters) counts[name] += more[name];
  return sum;
}

export function dayOf(at: number): string {
  return new Date(at).toISOString().slice(0, 10);
}
