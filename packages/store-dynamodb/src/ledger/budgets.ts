import type { BudgetRecord, UsageStore } from '@a2a-gateway/engine/store';
import { type Condition, compare, type Item, lacks } from '../dynamo/expression.ts';
import type { Items } from '../dynamo/items.ts';
import { partitionKey } from '../dynamo/schema.ts';
import type { Table } from '../dynamo/table.ts';
import { withDates } from '../records/codec.ts';
import type { Trail } from '../records/trail.ts';

function asSeen(seen: BudgetRecord | undefined): Condition {
  return seen ? compare('updated_at', '=', seen.updatedAt.toISOString()) : lacks(partitionKey);
}

function decode({ record }: Item): BudgetRecord {
  return withDates(JSON.parse(String(record)));
}

/** They are in the gateway's table, so that an upgrade needs no new one. */
export function createBudgets(gateway: Table, trail: Trail): UsageStore['budgets'] {
  const items = (partition: string): Items => gateway.within(partition, 'budgets');
  return {
    async get(partition, id) {
      const item = await items(partition).get(id);
      return item && decode(item);
    },
    all: (partition) => Array.fromAsync(items(partition).query(), decode),
    async replace(partition, record, seen, audit) {
      const item = { record: JSON.stringify(record), updated_at: record.updatedAt.toISOString() };
      return (await trail.around(partition, audit, () => items(partition).put(record.id, item, asSeen(seen)))).won;
    },
    async remove(partition, seen, audit) {
      return (await trail.around(partition, audit, () => items(partition).delete(seen.id, asSeen(seen)))).won;
    },
  };
}
