import { randomUUID } from 'node:crypto';
import { Database, gatewayTenant } from './database.ts';
import { sqlState } from './database-error.ts';
import type { Driver } from './driver.ts';
import { getTableName } from './drizzle.ts';
import { setUpLock } from './migrate.ts';
import { tenantTables, work } from './schema.ts';

const tenantRole = 'a2a_gateway_tenant';
const tenantTableNames = tenantTables.map(getTableName);

async function createTenantRole(driver: Driver): Promise<void> {
  try {
    await driver.script(`
      ${setUpLock};
      do $$ begin
        if to_regrole('${tenantRole}') is null then
          begin
            create role ${tenantRole} nologin nobypassrls;
          exception when duplicate_object or unique_violation then
            null; -- Roles span databases and the lock does not: another database's gateway got there first.
          end;
        end if;
        if not pg_has_role('${tenantRole}', 'member') then grant ${tenantRole} to current_user; end if;
        execute format('grant usage on schema %I to ${tenantRole}', current_schema());
      end $$;
      grant select, insert, update, delete on ${[...tenantTableNames, getTableName(work)].join(', ')} to ${tenantRole};`);
  } catch (error) {
    if (sqlState(error) !== '42501') throw error;
    throw new Error(
      `The database login bypasses row-level security and may not set up the role ${tenantRole}. Use a login without BYPASSRLS.`,
    );
  }
}

async function unprotectedTables(database: Database): Promise<string[]> {
  const rows = await database.rows(gatewayTenant, {
    // Permissive policies combine with OR, so any second one could open the table.
    sql: `select relname::text from pg_class
          where oid = any (string_to_array($1, ',')::regclass[]) and not (
            relforcerowsecurity and row_security_active(oid) and (
              select count(*) = 1 and bool_and(pg_get_expr(polqual, polrelid) like '%app.tenant_id%' and polwithcheck is null)
              from pg_policy where polrelid = pg_class.oid and polpermissive))`,
    params: [tenantTableNames.join(',')],
  });
  return rows.map(([name]) => String(name));
}

async function probeLeaks(database: Database): Promise<boolean> {
  const params = [randomUUID()];
  const [, seen] = await database.run([
    {
      partition: gatewayTenant,
      sql: `insert into a2a_settings (partition_key, setting_id) values ('${gatewayTenant}', $1)`,
      params,
    },
    { partition: '#other', sql: 'select 1 from a2a_settings where setting_id = $1', params },
    { partition: gatewayTenant, sql: 'delete from a2a_settings where setting_id = $1', params },
  ]);
  return seen?.length !== 0;
}

/** Returns a database on which row-level security has been seen to hold, or throws. */
export async function isolate(driver: Driver): Promise<Database> {
  const [login] = await driver.batch([
    { sql: 'select rolsuper or rolbypassrls from pg_roles where rolname = current_user', params: [] },
  ]);
  const bypasses = login?.[0]?.[0] === true;
  if (bypasses) await createTenantRole(driver);
  const database = new Database(driver, bypasses ? tenantRole : undefined);

  const open = await unprotectedTables(database);
  if (open.length === 0 && (await probeLeaks(database))) open.push('a2a_settings');
  if (open.length > 0) {
    throw new Error(
      `Refusing to serve: row-level security does not hold on ${open.join(', ')}. ` +
        'Enable and force it, with the original tenant_isolation as the only permissive policy.',
    );
  }
  return database;
}
