import { setTimeout as sleep } from 'node:timers/promises';
import { isLockTimeout } from './database-error.ts';
import type { Driver } from './driver.ts';
import { migrations } from './migrations.ts';

/** Makes replicas that start together take turns. It ends with the transaction, so it works through a pooler. */
export const setUpLock = "select pg_advisory_xact_lock(hashtext('a2a-gateway set-up'))";

/** Every serving replica queues behind a migration that waits for a table, so it waits briefly and tries again. */
const lockWaitMs = 500;
const retryAfterMs = 1_500;
const tries = 30;

/** The first release's table has no `applied` column, which `to_jsonb` gets round. */
const lastApplied = `
  select coalesce(max(greatest(version, (to_jsonb(recorded) ->> 'applied')::integer)), 0)
  from a2a_gateway_migrations as recorded`;

/** `required` is the last migration that a release must know, and `applied` the last that ran. */
async function readVersions(driver: Driver): Promise<{ required: number; applied: number }> {
  const [found] = await driver.batch([{ sql: "select to_regclass('a2a_gateway_migrations') is not null", params: [] }]);
  if (!found?.[0]?.[0]) return { required: 0, applied: 0 };
  const [[[required, applied] = []] = []] = await driver.batch([
    { sql: `select max(version), (${lastApplied}) from a2a_gateway_migrations`, params: [] },
  ]);
  return { required: Number(required), applied: Number(applied) };
}

function applyOnce(migration: string, number: number): string {
  const record =
    number === 1
      ? 'insert into a2a_gateway_migrations (version) values (1)'
      : `update a2a_gateway_migrations set applied = ${number}`;
  return `
    do $step$ begin
      if (${lastApplied}) < ${number} then
        execute $migration$${migration}$migration$;
        ${record};
      end if;
    end $step$;`;
}

async function applyAll(driver: Driver): Promise<void> {
  const script = `
    ${setUpLock};
    set local lock_timeout = ${lockWaitMs};
    create table if not exists a2a_gateway_migrations (
      version integer primary key, applied_at timestamptz not null default now()
    );
    ${migrations.map((migration, index) => applyOnce(migration, index + 1)).join('\n')}`;
  for (let tried = 0; tried < tries; tried++) {
    try {
      return await driver.script(script);
    } catch (error) {
      if (!isLockTimeout(error)) throw error;
      await sleep(retryAfterMs);
    }
  }
  throw new Error(
    "Could not migrate: another session, such as a backup, has held the gateway's tables for a minute. Start again when it has ended.",
  );
}

/** Brings the schema up to date or, without `apply`, insists that it already is. A later release's additions may stay. */
export async function migrate(driver: Driver, apply: boolean): Promise<void> {
  const { required, applied } = await readVersions(driver);
  if (required > migrations.length) {
    throw new Error(
      `The database has schema version ${required}, but this release knows only ${migrations.length}. Upgrade the gateway.`,
    );
  }
  if (applied >= migrations.length) return;
  if (!apply) {
    throw new Error(
      `The database has schema version ${applied} and needs ${migrations.length}. Run "a2a-gateway migrate", or allow migration at start.`,
    );
  }
  await applyAll(driver);
}
