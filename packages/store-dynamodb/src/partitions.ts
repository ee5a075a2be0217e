import type { IdList, PartitionStore } from '@a2a-gateway/engine/store';
import { compare, type Item } from './dynamo/expression.ts';
import { queues, type schemas } from './dynamo/schema.ts';
import type { Table } from './dynamo/table.ts';
import { logVersion } from './records/rows.ts';
import { taskShape } from './records/shapes.ts';

const pageSize = 500;
const rowsCursor = 'rows';

export function createPartitionStore(tables: Record<keyof typeof schemas, Table>): PartitionStore {
  const { gateway, ...rowTables } = tables;

  /** From the table itself, since an index could lag. */
  async function page(table: Table, partition: string, after?: string, more: string[] = []): Promise<Item[]> {
    const { rangeKey } = table;
    const range = after === undefined ? undefined : compare(rangeKey, '>', after);
    const items: Item[] = [];
    for await (const item of table
      .within(partition)
      .query(range, { attributes: [rangeKey, ...more], expected: pageSize }))
      if (items.push(item) === pageSize) break;
    return items;
  }

  async function ids(partition: string, list: IdList, cursor?: string): ReturnType<PartitionStore['ids']> {
    if (list === 'dueTasks') {
      const due = new Set<string>();
      for await (const { tenant, task_id } of gateway.queue(queues.due))
        if (tenant === partition) due.add(String(task_id));
      return { ids: [...due] };
    }
    const onlyOpen = list === 'openTasks';
    const table = rowTables[onlyOpen ? 'tasks' : list];
    const items = await page(table, partition, cursor, onlyOpen ? [logVersion, taskShape.completedAt] : []);
    const idOf = (item: Item): string => String(item[table.rangeKey]);
    const wanted = items.filter((item) => !onlyOpen || (item[logVersion] && !item[taskShape.completedAt]));
    const last = items[pageSize - 1];
    return { ids: wanted.map(idOf), next: last && idOf(last) };
  }

  async function deleteRows(partitions: readonly string[]): Promise<boolean> {
    let hasFound = false;
    for (const partition of partitions) {
      for (const table of Object.values(rowTables)) {
        const found = (await page(table, partition)).map((item) => String(item[table.rangeKey]));
        await table.within(partition).deleteMany(found);
        hasFound ||= found.length > 0;
      }
    }
    return hasFound;
  }

  return {
    ids,
    // The gateway's table goes first, since a head with chores could bring a row back.
    async purge(partitions, cursor) {
      if (cursor === rowsCursor) return (await deleteRows(partitions)) ? rowsCursor : undefined;
      const next = await gateway.deleteScoped(partitions, cursor && JSON.parse(cursor));
      return next ? JSON.stringify(next) : rowsCursor;
    },
  };
}
