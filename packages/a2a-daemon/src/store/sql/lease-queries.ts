import type { TaskLogStore } from '@a2a-gateway/engine/store';
import type { SQL } from 'drizzle-orm';
import { compile, type Database, gatewayTenant } from './database.ts';
import { sql } from './drizzle.ts';
import { work } from './schema.ts';

const $ = sql.placeholder;

/** Skipping locked rows means that a lease query never waits, so it cannot deadlock with a batch of appends. */
function lease(candidates: SQL): SQL {
  return sql`
    with chosen as materialized (select partition_key, task_id from ${work} where ${candidates} for update skip locked)
    update ${work} set owner = ${$('owner')}, due_at = now() + ${$('leaseMs')} * interval '1 ms'
    where (partition_key, task_id) in (select * from chosen)`;
}

/** Leases run on the database's clock, so the replicas' clocks need not agree. */
export function createLeaseQueries(
  database: Database,
): Pick<TaskLogStore, 'claimDue' | 'renew' | 'dropWork' | 'countPendingApprovals'> {
  const ofTask = sql`partition_key = ${$('partition')} and task_id = ${$('taskId')}`;
  const claim = (narrowing: SQL): SQL =>
    sql`${lease(sql`due_at <= now() ${narrowing}`)} returning partition_key, task_id`;
  const claimAny = compile(claim(sql`order by due_at limit ${$('limit')}`));
  const claimOne = compile(claim(sql`and ${ofTask}`));
  const renew = compile(
    lease(sql`owner is not null and (partition_key, task_id) in (
      select ref ->> 0, ref ->> 1 from jsonb_array_elements(${$('refs')}) as ref)`),
  );
  const drop = compile(sql`delete from ${work} where ${ofTask} and owner = ${$('owner')}`);
  const countApprovals = compile(sql`select count(*) from ${work} where awaiting_approval`);

  return {
    async claimDue({ only, ...terms }) {
      const rows = await database.rows(gatewayTenant, only ? claimOne({ ...terms, ...only }) : claimAny(terms));
      return rows.map(([partition, taskId]) => ({ partition: String(partition), taskId: String(taskId) }));
    },
    async renew({ tasks, ...terms }) {
      const refs = JSON.stringify(tasks.map(({ partition, taskId }) => [partition, taskId]));
      await database.rows(gatewayTenant, renew({ ...terms, refs }));
    },
    async countPendingApprovals() {
      const [row] = await database.rows(gatewayTenant, countApprovals({}));
      return Number(row?.[0]);
    },
    async dropWork(ref, owner) {
      await database.rows(gatewayTenant, drop({ ...ref, owner }), { impatient: true });
    },
  };
}
