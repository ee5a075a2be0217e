import { runSql } from '@a2a-gateway/testbed/database/postgres-server';
import { tenants } from './rig.ts';

const tables = ['a2a_tasks', 'a2a_task_log', 'a2a_messages'];
const taskId = 'md5(n::text)::uuid::text';
const tenant = `'tenant' || case when n % 2 = 0 then 0 else 1 + n / 2 % ${tenants.length - 1} end`;
const time = "now() - interval '1 day' - n * interval '1 second'";

/** What differs from one copy to the next. */
const varied: Record<string, string> = {
  partition_key: `'a2a#' || ${tenant}`,
  part_id: tenant,
  task_id: taskId,
  message_id: `'answer-' || ${taskId}`,
  context_id: "md5('context' || n)::uuid::text",
  conversation_key: "encode(sha256(n::text::bytea), 'hex')",
  created_at: time,
  updated_at: time,
};

/** Copies the database's one finished task, with its log and its message. Half of the copies go to the first tenant. */
export async function fillWithCopies(url: string, copies: number): Promise<void> {
  for (const table of tables) {
    const columns = await runSql(
      url,
      `select column_name as name from information_schema.columns where table_name = '${table}' order by ordinal_position`,
    );
    const indexes = await runSql(
      url,
      `select indexname as name, indexdef from pg_indexes where tablename = '${table}' and indexname not like '%pkey'`,
    );
    // Building an index afterwards is several times quicker than filling it row by row.
    await runSql(
      url,
      `set maintenance_work_mem = '256MB';
      ${indexes.map(({ name }) => `drop index ${name};`).join('\n')}
      insert into ${table} select ${columns.map(({ name }) => varied[String(name)] ?? name).join(', ')}
      from generate_series(${copies}, 1, -1) as n, ${table};
      ${indexes.map(({ indexdef }) => `${indexdef};`).join('\n')}`,
    );
  }
  await runSql(url, 'vacuum analyze');
  await runSql(url, 'checkpoint');
}

/** Ids of the first tenant's copies, spread over all of them. */
export async function sampleTaskIds(url: string, copies: number, count: number): Promise<string[]> {
  const rows = await runSql(
    url,
    `select ${taskId} as id from (
      select 2 + 2 * (step * 7919 % ${Math.floor(copies / 2)}) as n from generate_series(1, ${count}) as step
    ) as chosen`,
  );
  return rows.map(({ id }) => String(id));
}
