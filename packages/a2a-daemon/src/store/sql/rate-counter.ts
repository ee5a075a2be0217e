import type { Store } from '@a2a-gateway/engine/store';
import { compile, type Database, gatewayTenant } from './database.ts';
import { sql } from './drizzle.ts';
import { rateCounters } from './schema.ts';

const $ = sql.placeholder;
const pruneEveryMs = 60_000;

export function createRateCounter(database: Database): Store['countRate'] {
  const add = compile(sql`
    insert into ${rateCounters} as counter
    values (${gatewayTenant}, ${$('key')}, ${$('amount')}, now() + ${$('windowMs')} * interval '1 ms')
    on conflict (partition_key, key) do update set
      count = excluded.count + case when counter.resets_at > now() then counter.count else 0 end,
      resets_at = case when counter.resets_at > now() then counter.resets_at else excluded.resets_at end
    returning count, ceil(extract(epoch from resets_at - now()) * 1000)::float8`);
  const prune = compile(sql`delete from ${rateCounters} where resets_at < now()`);
  let prunedAt = Date.now();

  return async (key, amount, windowMs) => {
    if (Date.now() - prunedAt > pruneEveryMs) {
      prunedAt = Date.now();
      await database.rows(gatewayTenant, prune({}));
    }
    const [[count, resetsInMs] = []] = await database.rows(gatewayTenant, add({ key, amount, windowMs }));
    return { count: Number(count), resetsInMs: Number(resetsInMs) };
  };
}
