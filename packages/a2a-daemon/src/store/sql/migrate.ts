import type { Driver } from './driver.ts';
import { migrations } from './migrations.ts';

/** Makes replicas that start together take turns. It ends with the transaction, so it works through a pooler. */
export const setUpLock = "select pg_advisory_xact_lock(hashtext('a2a-gateway set-up'))";

async function appliedVersion(driver: Driver): Promise<number> {
  const [found] = await driver.batch([{ sql: "select to_regclass('a2a_gateway_migrations') is not null", params: [] }]);
  if (!found?.[0]?.[0]) return 0;
  const [latest] = await driver.batch([{ sql: 'select max(version) from a2a_gateway_migrations', params: [] }]);
  return Number(latest?.[0]?.[0]);
}

function applyOnce(migration: string, version: number): string {
  return `
    do $step$ begin
      if not exists (select from a2a_gateway_migrations where version = ${version}) then
        execute $migration$${migration}$migration$;
        insert into a2a_gateway_migrations (version) values (${version});
      end if;
    end $step$;`;
}

/** Brings the schema up to date or, without `apply`, insists that it already is. */
export async function migrate(driver: Driver, apply: boolean): Promise<void> {
  const version = await appliedVersion(driver);
  if (version > migrations.length) {
    throw new Error(
      `The database has schema version ${version}, but this release knows only ${migrations.length}. Upgrade the gateway.`,
    );
  }
  if (version === migrations.length) return;
  if (!apply) {
    throw new Error(
      `The database has schema version ${version} and needs ${migrations.length}. Run "a2a-gateway migrate", or allow migration at start.`,
    );
  }
  await driver.script(`
    ${setUpLock};
    create table if not exists a2a_gateway_migrations (
      version integer primary key, applied_at timestamptz not null default now()
    );
    ${migrations.map((migration, index) => applyOnce(migration, index + 1)).join('\n')}`);
}
