import { type BudgetRecord, type UsageStore, type UsageSum, usageCounters } from '@a2a-gateway/engine/store';
import type { SQL } from 'drizzle-orm';
import { createEditedCollection } from './collections.ts';
import type { Database } from './database.ts';
import { and, eq, gte, inArray, lte, sql } from './drizzle.ts';
import { budgets, usage } from './schema.ts';

const $ = sql.placeholder;
const rowsPerInsert = 1_000;
/** A commit's slot is a transaction id, which is never 0. */
const restoredSlot = 0;

/**
 * Steps of an append, whose first step is `won`. With one row for a caller's day, every batch on every replica would
 * queue for it, and could deadlock. So an append takes any such row that is free, or else makes another.
 */
export function countingSteps(): SQL {
  const ofDay = sql`
    partition_key = ${$('partition')} and day = ${$('usageDay')}
    and caller = ${$('usageCaller')} and agent_id = ${$('usageAgent')}`;
  const columns = usageCounters.map((name) => ({ column: sql.identifier(usage[name].name), value: $(name) }));
  const sums = columns.map(({ column, value }) => sql`${column} = ${column} + ${value}`);
  const values = columns.map(({ value }) => sql`${value}`);
  return sql`
    counted as (
      update ${usage} set ${sql.join(sums, sql`, `)}
      where ${ofDay} and slot = (
        select slot from ${usage} where ${ofDay} and slot <> ${sql.raw(String(restoredSlot))} and exists (select from won)
        limit 1 for no key update skip locked
      ) returning 1
    ),
    first_counted as (
      insert into ${usage} select
        partition_key, ${$('usageDay')}, ${$('usageCaller')}, ${$('usageAgent')}, txid_current(),
        ${sql.join(values, sql`, `)}
      from won where not exists (select from counted)
    )`;
}

export function createUsageStore(database: Database): UsageStore {
  const rows = createEditedCollection<BudgetRecord>(database, budgets);
  const totals = Object.fromEntries(usageCounters.map((name) => [name, sql`sum(${usage[name]})`.mapWith(Number)]));
  // `day::text` would follow the server's DateStyle, and a driver may turn a date into a time.
  const groups = { agent: usage.agent, caller: usage.caller, day: sql`to_char(${usage.day}, 'YYYY-MM-DD')` };

  return {
    async sum(partition, { from, to, groupBy, agentIds, caller }, limit) {
      const wanted = and(
        eq(usage.partition, partition),
        gte(usage.day, from),
        lte(usage.day, to),
        agentIds && inArray(usage.agent, [...agentIds]),
        caller === undefined ? undefined : eq(usage.caller, caller),
      );
      const sums = await database.query(partition, (db) =>
        db
          .select({ ...Object.fromEntries(groupBy.map((name) => [name, groups[name]])), ...totals })
          .from(usage)
          .where(wanted)
          .groupBy(...groupBy.map((name) => usage[name]))
          .having(sql`count(*) > 0`)
          .limit(limit),
      );
      return sums as unknown as UsageSum[];
    },
    async restore(partition, sums) {
      for (let start = 0; start < sums.length; start += rowsPerInsert) {
        const values = sums
          .slice(start, start + rowsPerInsert)
          .map((sum) => ({ ...sum, partition, slot: restoredSlot }));
        await database.query(partition, (db) => db.insert(usage).values(values).onConflictDoNothing());
      }
    },
    budgets: { ...rows, all: (partition) => rows.list(partition, {}, { offset: 0, limit: Number.MAX_SAFE_INTEGER }) },
  };
}
