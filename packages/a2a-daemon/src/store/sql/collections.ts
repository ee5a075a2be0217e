import {
  type AuditRecord,
  type Collection,
  type EditedCollection,
  exchangeId,
  type Filter,
  type KeyCollection,
  type KeyRecord,
  type TaskRecord,
} from '@a2a-gateway/engine/store';
import type { SQL, SQLWrapper } from 'drizzle-orm';
import type { PgColumn, PgTable } from 'drizzle-orm/pg-core';
import type { PgRemoteDatabase } from 'drizzle-orm/pg-proxy';
import { withRecord } from './audit-queries.ts';
import { compile, type Database } from './database.ts';
import { and, count, desc, eq, getTableColumns, isNull, sql } from './drizzle.ts';
import { entries, keys, messages, tasks, work } from './schema.ts';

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

/** Runs a write that returns the rows it changed, with its audit record, and says whether there were any. */
async function write(
  database: Database,
  partition: string,
  audit: AuditRecord | undefined,
  build: (db: PgRemoteDatabase) => SQLWrapper,
): Promise<boolean> {
  const run = (db: PgRemoteDatabase): Promise<unknown[]> =>
    db.execute(withRecord(partition, build(db).getSQL(), audit));
  return (await database.query(partition, run, impatient)).length > 0;
}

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
    put: (partition, record, audit) =>
      write(database, partition, audit, (db) =>
        db
          .insert(table)
          .values({ ...record, ...tenantColumns(partition) })
          .onConflictDoUpdate({ target: [table.partition, table.id], set: record, setWhere: replaceable })
          .returning({ id: table.id }),
      ),
    async delete(partition, id, audit) {
      await write(database, partition, audit, (db) =>
        db.delete(table).where(matching(partition, { id })).returning({ id: table.id }),
      );
    },
  };
}

export function createEditedCollection<T extends { id: string; updatedAt: Date }>(
  database: Database,
  table: RecordTable & { updatedAt: PgColumn },
): Required<EditedCollection<T>> {
  function asSeen(partition: string, seen: T): SQL | undefined {
    // SilvaEngine's rows have microseconds, which a Date drops.
    const isUnchanged = sql`date_trunc('milliseconds', ${table.updatedAt}) = ${seen.updatedAt.toISOString()}`;
    return and(eq(table.partition, partition), eq(table.id, seen.id), isUnchanged);
  }

  return {
    ...createCollection<T>(database, table),
    replace: (partition, record, seen, audit) =>
      write(database, partition, audit, (db) => {
        const row = { ...record, ...tenantColumns(partition) };
        if (!seen) return db.insert(table).values(row).onConflictDoNothing().returning({ id: table.id });
        return db.update(table).set(row).where(asSeen(partition, seen)).returning({ id: table.id });
      }),
    remove: (partition, seen, audit) =>
      write(database, partition, audit, (db) =>
        db.delete(table).where(asSeen(partition, seen)).returning({ id: table.id }),
      ),
  };
}

export function createKeyCollection(database: Database): KeyCollection {
  return {
    ...createCollection<KeyRecord>(database, keys),
    swap: (partition, record, seen, audit) =>
      write(database, partition, audit, (db) =>
        db
          .update(keys)
          .set(record)
          .where(
            and(eq(keys.partition, partition), eq(keys.id, seen.id), eq(keys.hash, seen.hash), isNull(keys.revokedAt)),
          )
          .returning({ id: keys.id }),
      ),
  };
}

export function createTaskCollection(database: Database): Collection<TaskRecord> {
  const partition = sql.placeholder('partition');
  const id = sql.placeholder('id');
  const deleteRow = sql`delete from ${tasks} where partition_key = ${partition} and task_id = ${id} returning 1`;
  const deletions = [
    sql`delete from ${entries} where partition_key = ${partition} and task_id = ${id}`,
    sql`delete from ${work} where partition_key = ${partition} and task_id = ${id}`,
    sql`delete from ${messages} where partition_key = ${partition} and message_id = ${sql.placeholder('messageId')}`,
  ].map(compile);

  return {
    ...createCollection<TaskRecord>(database, tasks, isNull(tasks.caller)),
    async delete(partition, id, audit) {
      const values = { partition, id, messageId: exchangeId(id) };
      await database.run(
        // The row goes first: its lock keeps an append from slipping in between the others.
        [compile(withRecord(partition, deleteRow, audit)), ...deletions].map((deletion) => ({
          ...deletion(values),
          partition,
        })),
        impatient,
      );
    },
  };
}
