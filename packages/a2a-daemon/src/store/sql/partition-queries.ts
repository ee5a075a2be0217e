import type { IdList, PartitionStore } from '@a2a-gateway/engine/store';
import type { SQL } from 'drizzle-orm';
import type { PgColumn, PgTable } from 'drizzle-orm/pg-core';
import type { Database } from './database.ts';
import { and, eq, isNotNull, isNull, sql } from './drizzle.ts';
import { agents, keys, messages, settings, tasks, tenantTables, work } from './schema.ts';

const idsPerPage = 500;
const rowsPerDelete = 1_000;

const lists: Record<IdList, { table: PgTable & { partition: PgColumn }; id: PgColumn; where?: SQL }> = {
  agents: { table: agents, id: agents.id },
  settings: { table: settings, id: settings.id },
  keys: { table: keys, id: keys.id },
  tasks: { table: tasks, id: tasks.id },
  messages: { table: messages, id: messages.id },
  openTasks: { table: tasks, id: tasks.id, where: and(isNotNull(tasks.caller), isNull(tasks.completedAt)) },
  dueTasks: { table: work, id: work.taskId },
};

export function createPartitionStore(database: Database): PartitionStore {
  /** A short statement, which neither passes the time limit nor holds many locks. It says whether it found any. */
  async function deleteSome(partition: string, table: PgTable): Promise<boolean> {
    const some = sql`select ctid from ${table} where partition_key = ${partition} limit ${rowsPerDelete}`;
    const found = await database.query(partition, (db) =>
      db.execute(sql`
        with found as materialized (${some}),
        deleted as (delete from ${table} where ctid = any (array(select ctid from found)))
        select 1 from found limit 1`),
    );
    return found.length > 0;
  }

  return {
    async ids(partition, list, cursor) {
      const { table, id, where } = lists[list];
      const rows = await database.query(partition, (db) =>
        db
          .select({ id })
          .from(table)
          .where(and(eq(table.partition, partition), where, cursor === undefined ? undefined : sql`${id} > ${cursor}`))
          .orderBy(id)
          .limit(idsPerPage),
      );
      const ids = rows.map((row) => String(row.id));
      return { ids, next: ids[idsPerPage - 1] };
    },

    // It needs no cursor, since it is done only when a look at every table finds nothing.
    async purge(partitions) {
      let hasFound = false;
      for (const partition of partitions)
        for (const table of [work, ...tenantTables]) if (await deleteSome(partition, table)) hasFound = true;
      return hasFound ? 'more' : undefined;
    },
  };
}
