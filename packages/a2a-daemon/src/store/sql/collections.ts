import {
  type Collection,
  type EditedCollection,
  exchangeId,
  type Filter,
  type TaskRecord,
} from '@a2a-gateway/engine/store';
import type { SQL } from 'drizzle-orm';
import type { PgColumn, PgTable } from 'drizzle-orm/pg-core';
import { compile, type Database } from './database.ts';
import { and, count, desc, eq, getTableColumns, isNull, sql } from './drizzle.ts';
import { entries, messages, tasks, work } from './schema.ts';

type RecordTable = PgTable & { partition: PgColumn; id: PgColumn; createdAt: PgColumn };

export function tenantColumns(partition: string): { partition: string; endpointId?: string; partId?: string } {
  const [endpointId, partId] = partition.split('#');
  return { partition, endpointId, partId };
}

export async function countUpTo(
  database: Database,
  partition: string,
  rows: { table: PgTable; where: SQL | undefined; atMost: number },
): Promise<number> {
  const [row] = await database.query(partition, (db) =>
    db
      .select({ total: count() })
      .from(db.select({ one: sql`1` }).from(rows.table).where(rows.where).limit(rows.atMost).as('found')),
  );
  return row?.total ?? 0;
}

const impatient = { impatient: true };

const notInRecords = [
  ...['partition', 'endpointId', 'partId'],
  ...['lastSeq', 'summary', 'summarySeq', 'createdAtSdk', 'lastModified'],
];

/** The columns that are the fields of the table's records. */
export function recordColumns(table: PgTable): Record<string, PgColumn> {
  return Object.fromEntries(Object.entries(getTableColumns(table)).filter(([name]) => !notInRecords.includes(name)));
}

export function createCollection<T extends { id: string }>(
  database: Database,
  table: RecordTable,
  replaceable?: SQL,
): Collection<T> {
  const fields = recordColumns(table);
  const matching = (partition: string, filter: Filter<T> | { id: string }): SQL | undefined =>
    and(
      eq(table.partition, partition),
      ...Object.entries(filter).map(([name, value]) =>
        value === undefined ? undefined : eq(fields[name] as PgColumn, value),
      ),
    );
  // Every busy agent and API key is read again each second.
  const columns = Object.entries<PgColumn>(fields);
  const getOne = compile(sql`
    select ${sql.join(Object.values<PgColumn>(fields), sql`, `)} from ${table}
    where ${table.partition} = ${sql.placeholder('partition')} and ${table.id} = ${sql.placeholder('id')}`);

  return {
    async get(partition, id) {
      const [row] = await database.rows(partition, getOne({ partition, id }));
      if (!row) return undefined;
      const values = columns.map(([name, column], index) => {
        const value = row[index];
        return [name, value === null ? null : column.mapFromDriverValue(value)];
      });
      return Object.fromEntries(values);
    },
    async list(partition, filter, { offset, limit, withoutExchange }) {
      const rows = await database.query(partition, (db) =>
        db
          .select(withoutExchange && fields.exchange ? { ...fields, exchange: sql`null` } : fields)
          .from(table)
          // Always true, and the condition of the tasks' index on this order.
          .where(and(matching(partition, filter), sql`${table.createdAt} > '-infinity'`))
          .orderBy(desc(table.createdAt), desc(table.id))
          .offset(offset)
          .limit(limit),
      );
      return rows as T[];
    },
    count: (partition, filter, atMost) =>
      countUpTo(database, partition, { table, where: matching(partition, filter), atMost }),
    async put(partition, record) {
      const written = await database.query(
        partition,
        (db) =>
          db
            .insert(table)
            .values({ ...record, ...tenantColumns(partition) })
            .onConflictDoUpdate({ target: [table.partition, table.id], set: record, setWhere: replaceable })
            .returning({ id: table.id }),
        impatient,
      );
      return written.length > 0;
    },
    async delete(partition, id) {
      await database.query(partition, (db) => db.delete(table).where(matching(partition, { id })), impatient);
    },
  };
}

export function createEditedCollection<T extends { id: string; updatedAt: Date }>(
  database: Database,
  table: RecordTable & { updatedAt: PgColumn },
): EditedCollection<T> {
  function asSeen(partition: string, seen: T): SQL | undefined {
    // SilvaEngine's rows have microseconds, which a Date drops.
    const isUnchanged = sql`date_trunc('milliseconds', ${table.updatedAt}) = ${seen.updatedAt.toISOString()}`;
    return and(eq(table.partition, partition), eq(table.id, seen.id), isUnchanged);
  }

  return {
    ...createCollection<T>(database, table),
    async replace(partition, record, seen) {
      const written = await database.query(
        partition,
        (db) => {
          const row = { ...record, ...tenantColumns(partition) };
          if (!seen) return db.insert(table).values(row).onConflictDoNothing().returning({ id: table.id });
          return db.update(table).set(row).where(asSeen(partition, seen)).returning({ id: table.id });
        },
        impatient,
      );
      return written.length > 0;
    },
    async remove(partition, seen) {
      const removed = await database.query(
        partition,
        (db) => db.delete(table).where(asSeen(partition, seen)).returning({ id: table.id }),
        impatient,
      );
      return removed.length > 0;
    },
  };
}

export function createTaskCollection(database: Database): Collection<TaskRecord> {
  const partition = sql.placeholder('partition');
  const id = sql.placeholder('id');
  // The row goes first: its lock keeps an append from slipping in between the others.
  const deletions = [
    sql`delete from ${tasks} where partition_key = ${partition} and task_id = ${id}`,
    sql`delete from ${entries} where partition_key = ${partition} and task_id = ${id}`,
    sql`delete from ${work} where partition_key = ${partition} and task_id = ${id}`,
    sql`delete from ${messages} where partition_key = ${partition} and message_id = ${sql.placeholder('messageId')}`,
  ].map(compile);

  return {
    ...createCollection<TaskRecord>(database, tasks, isNull(tasks.caller)),
    async delete(partition, id) {
      const values = { partition, id, messageId: exchangeId(id) };
      await database.run(
        deletions.map((deletion) => ({ ...deletion(values), partition })),
        impatient,
      );
    },
  };
}
