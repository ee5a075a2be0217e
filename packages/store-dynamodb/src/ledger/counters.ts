import { hash } from 'node:crypto';
import {
  addCounts,
  dayOf,
  noUsage,
  type UsageCounts,
  type UsageQuery,
  type UsageSum,
  usageCounters,
} from '@a2a-gateway/engine/store';
import { NumberValue } from '@aws-sdk/lib-dynamodb';
import { between, type Condition, changes, compare, type Item, join, lacks, startsWith } from '../dynamo/expression.ts';
import type { Items } from '../dynamo/items.ts';
import { inParallel } from '../dynamo/requests.ts';
import type { Table } from '../dynamo/table.ts';
import type { NumberedUsage } from './lanes.ts';

const dayMs = 86_400_000;

function digest(name: string): string {
  return hash('sha256', name, 'base64url').slice(0, 22);
}

function itemId({ day, caller, agent }: Required<UsageSum>, lane: string): string {
  return `${day} ${digest(caller)} ${digest(agent)} ${lane}`;
}

/** The SDK refuses a plain number past 2^53, which a cost in billionths can pass. */
function countsOf(counts: UsageCounts): Item {
  return Object.fromEntries(usageCounters.map((name) => [name, NumberValue.from(BigInt(counts[name]))]));
}

/** One caller's counters are found without reading the others'. */
function rangesOf({ from, to, caller }: UsageQuery): Condition[] {
  if (caller === undefined) return [between('item_id', from, `${to}~`)];
  const days = Array.from({ length: (Date.parse(to) - Date.parse(from)) / dayMs + 1 }, (_, index) =>
    dayOf(Date.parse(from) + index * dayMs),
  );
  return days.map((day) => startsWith('item_id', `${day} ${digest(caller)} `));
}

/** The usage ledger: one item for a day, caller, agent and lane. */
export class Counters {
  readonly #gateway: Table;

  constructor(gateway: Table) {
    this.#gateway = gateway;
  }

  async add(partition: string, usage: NumberedUsage): Promise<void> {
    const { at, caller, agent, lane, number } = usage;
    const day = dayOf(at);
    await this.#items(partition).update(
      itemId({ ...usage, day }, lane),
      changes({ day, caller, agent, number }, countsOf(usage)),
      join('OR', lacks('number'), compare('number', '<', number)),
    );
  }

  async restore(partition: string, sums: readonly Required<UsageSum>[]): Promise<void> {
    await inParallel(sums, (sum) => this.#items(partition).put(itemId(sum, 'restored'), { ...sum, ...countsOf(sum) }));
  }

  async sum(partition: string, query: UsageQuery, limit: number): Promise<UsageSum[]> {
    const sums = new Map<string, UsageSum>();
    await inParallel(rangesOf(query), async (range) => {
      for await (const item of this.#items(partition).query(range)) {
        const counter = item as Required<UsageSum>;
        if (query.agentIds?.includes(counter.agent) === false) continue;
        const group = Object.fromEntries(query.groupBy.map((name) => [name, counter[name]]));
        const key = JSON.stringify(group);
        const sum = sums.get(key) ?? (sums.size < limit ? { ...group, ...noUsage() } : undefined);
        if (sum) sums.set(key, addCounts(sum, counter));
      }
    });
    return [...sums.values()];
  }

  #items(partition: string): Items {
    return this.#gateway.within(partition, 'usage');
  }
}
