import { hash } from 'node:crypto';
import type { StoredSummary, TaskLogStore, TaskQuery } from '@a2a-gateway/engine/store';
import type { SQL } from 'drizzle-orm';
import { countUpTo, recordColumns } from './collections.ts';
import { compile, type Database } from './database.ts';
import { and, desc, eq, gte, inArray, isNotNull, sql } from './drizzle.ts';
import { entries, messages, tasks } from './schema.ts';

const $ = sql.placeholder;

function matching(partition: string, query: TaskQuery): SQL | undefined {
  return and(
    eq(tasks.partition, partition),
    query.caller === undefined ? isNotNull(tasks.caller) : eq(tasks.caller, query.caller),
    query.agentIds && inArray(tasks.agentId, [...query.agentIds]),
    query.contextId === undefined ? undefined : eq(tasks.contextId, query.contextId),
    query.status === undefined ? undefined : eq(tasks.status, query.status),
    query.awaitingApproval && sql`${tasks.awaitingApproval}`,
    query.updatedSince && gte(tasks.updatedAt, query.updatedSince),
  );
}

export function createLogQueries(
  database: Database,
): Pick<
  TaskLogStore,
  'read' | 'rewrite' | 'size' | 'heads' | 'summaries' | 'forgetSummary' | 'list' | 'count' | 'exchanges'
> {
  const readEntries = compile(sql`
    select seq, body from ${entries}
    where partition_key = ${$('partition')} and task_id = ${$('taskId')} and seq > ${$('afterSeq')} order by seq`);
  const readHeads = compile(sql`
    select task_id, last_seq from ${tasks}
    where partition_key = ${$('partition')} and last_seq is not null
      and task_id = any (array(select json_array_elements_text(${$('taskIds')})))`);
  // `octet_length` reads a large value's header, and not the value.
  const readSize = compile(sql`
    select coalesce(sum(octet_length(body)), 0) from ${entries}
    where partition_key = ${$('partition')} and task_id = ${$('taskId')}`);
  const readExchanges = compile(sql`
    select exchange from (
      select exchange, sum(octet_length(exchange)) over (order by created_at desc rows unbounded preceding) as bytes
      from ${messages} where partition_key = ${$('partition')} and conversation_key = ${$('conversationKey')}
      order by created_at desc limit ${$('limit')}
    ) as latest where bytes <= ${$('maxBytes')} order by bytes`);
  // The digest spares an entry that has since taken the number, in a new task with the same id.
  const rewriteEntry = compile(sql`
    update ${entries} set body = ${$('body')}
    where partition_key = ${$('partition')} and task_id = ${$('taskId')} and seq = ${$('seq')}
      and encode(sha256(convert_to(body, 'UTF8')), 'hex') = ${$('digest')}`);

  const read: TaskLogStore['read'] = async ({ partition, taskId }, afterSeq) => {
    const rows = await database.rows(partition, readEntries({ partition, taskId, afterSeq }));
    return rows.map(([seq, body]) => ({ seq: Number(seq), body: String(body) }));
  };

  return {
    read,
    async rewrite(ref, change) {
      for (const { seq, body: old } of await read(ref, 0)) {
        const body = change(old);
        if (body !== old)
          await database.rows(ref.partition, rewriteEntry({ ...ref, seq, body, digest: hash('sha256', old) }));
      }
    },
    async size(ref) {
      const [row] = await database.rows(ref.partition, readSize({ ...ref }));
      return Number(row?.[0]);
    },
    async summaries(partition, taskIds) {
      const isCurrent = and(isNotNull(tasks.summary), eq(tasks.summarySeq, tasks.lastSeq));
      const rows = await database.query(partition, (db) =>
        db
          .select({ record: recordColumns(tasks), summary: tasks.summary })
          .from(tasks)
          .where(and(eq(tasks.partition, partition), inArray(tasks.id, [...taskIds]), isCurrent)),
      );
      return rows as unknown as StoredSummary[];
    },
    async forgetSummary({ partition, taskId }) {
      const hasOne = and(eq(tasks.partition, partition), eq(tasks.id, taskId), isNotNull(tasks.summary));
      await database.query(partition, (db) => db.update(tasks).set({ summary: null }).where(hasOne), {
        impatient: true,
      });
    },
    async heads(partition, taskIds) {
      const rows = await database.rows(partition, readHeads({ partition, taskIds: JSON.stringify(taskIds) }));
      return new Map(rows.map(([taskId, seq]) => [String(taskId), Number(seq)]));
    },
    list(partition, query, { after, limit }) {
      const earlier = after && sql`(${tasks.updatedAt}, ${tasks.id}) < (${after.updatedAt.toISOString()}, ${after.id})`;
      return database.query(partition, (db) =>
        db
          .select({ id: tasks.id, updatedAt: tasks.updatedAt })
          .from(tasks)
          .where(and(matching(partition, query), earlier))
          .orderBy(desc(tasks.updatedAt), desc(tasks.id))
          .limit(limit),
      );
    },
    count: (partition, query, atMost) =>
      countUpTo(database, partition, { table: tasks, where: matching(partition, query), atMost }),
    async exchanges(partition, conversationKey, limit, maxBytes = Number.MAX_SAFE_INTEGER) {
      const rows = await database.rows(partition, readExchanges({ partition, conversationKey, limit, maxBytes }));
      return rows.map(([exchange]) => String(exchange));
    },
  };
}
