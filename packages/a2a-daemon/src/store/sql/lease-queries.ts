import type { TaskLogStore } from '@a2a-gateway/engine/store';
import type { SQL } from 'drizzle-orm';
import { compile, type Database, gatewayTenant } from './database.ts';
import { unavailable } from './database-error.ts';
import { sql } from './drizzle.ts';
import { type Presence, via } from './presence.ts';
import { work } from './schema.ts';

const $ = sql.placeholder;

const readStart = { sql: 'select extract(epoch from pg_postmaster_start_time())::text', params: [] };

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
  presence: Presence | undefined,
): Pick<TaskLogStore, 'claimDue' | 'renew' | 'dropWork' | 'countPendingApprovals'> {
  const ofTask = sql`partition_key = ${$('partition')} and task_id = ${$('taskId')}`;
  const ownerPart = (part: 1 | 2): SQL => sql.raw(`split_part(owner, '${via}', ${part})`);
  const isAbsent = sql`${ownerPart(2)} <> '' and not ${$('present')}::jsonb ? ${ownerPart(2)}`;
  const claim = (candidates: SQL): SQL => sql`${lease(candidates)} returning partition_key, task_id`;
  const claimAny = compile(
    claim(sql`due_at <= now() + ${$('earlyMs')} * interval '1 ms' and (due_at <= now() or ${isAbsent})
      order by due_at limit ${$('limit')}`),
  );
  const claimOne = compile(claim(sql`due_at <= now() and ${ofTask}`));
  const renew = compile(
    lease(sql`owner is not null and (partition_key, task_id) in (
      select ref ->> 0, ref ->> 1 from jsonb_array_elements(${$('refs')}) as ref)`),
  );
  const drop = compile(sql`delete from ${work} where ${ofTask} and ${ownerPart(1)} = ${$('owner')}`);
  const countApprovals = compile(sql`select count(*) from ${work} where awaiting_approval`);
  const sign = (owner: string): string => presence?.sign(owner) ?? owner;

  /**
   * A failover can pass between two claims, or behind a proxy that holds them, and fail none. The standby may then offer
   * work whose start it has lost. Told of an outage, the engine waits a lease, in which the owners mend their logs.
   */
  let last: { server: unknown; at: number } | undefined;
  function requireSameServer(server: unknown, leaseMs: number): void {
    const before = last;
    last = { server, at: performance.now() };
    if (before && before.server !== server && last.at - before.at < leaseMs)
      throw unavailable(new Error('The server was restarted or replaced'));
  }

  return {
    async claimDue({ only, owner, leaseMs, limit }) {
      const { earlyMs = 0, present = [] } = (only ? undefined : await presence?.look(leaseMs)) ?? {};
      const terms = { owner: sign(owner), leaseMs, limit, earlyMs, present: JSON.stringify(present), ...only };
      const [rows = [], started] = await database.run(
        [only ? claimOne(terms) : claimAny(terms), readStart].map((query) => ({ ...query, partition: gatewayTenant })),
      );
      requireSameServer(started?.[0]?.[0], leaseMs);
      return rows.map(([partition, taskId]) => ({ partition: String(partition), taskId: String(taskId) }));
    },
    async renew({ tasks, owner, leaseMs }) {
      const refs = JSON.stringify(tasks.map(({ partition, taskId }) => [partition, taskId]));
      await database.rows(gatewayTenant, renew({ owner: sign(owner), leaseMs, refs }));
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
