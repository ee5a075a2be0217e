import { randomUUID } from 'node:crypto';
import { Database, gatewayTenant } from './database.ts';
import { sqlState } from './database-error.ts';
import type { Driver } from './driver.ts';
import { getTableName } from './drizzle.ts';
import { setUpLock } from './migrate.ts';
import { tenantTables, work } from './schema.ts';

const sharedRole = 'a2a_gateway_tenant';
const tenantTableNames = tenantTables.map(getTableName);

/** Says whether the login may take the role, which it first creates if it can. */
async function setUpRole(driver: Driver, role: string): Promise<boolean> {
  try {
    await driver.script(`
      ${setUpLock};
      do $$
      declare
        -- From PostgreSQL 16, a role's creator is a member that may not yet take the role.
        needed text := case when current_setting('server_version_num')::integer >= 160000 then 'set' else 'member' end;
      begin
        if to_regrole('${role}') is null then
          begin
            create role ${role} nologin nobypassrls;
          exception when duplicate_object or unique_violation then
            null; -- Roles span databases and the lock does not: another database's gateway got there first.
          end;
        end if;
        if not pg_has_role('${role}', needed) then execute format('grant ${role} to %I', current_user); end if;
        execute format('grant usage on schema %I to ${role}', current_schema());
      end $$;
      grant select, insert, update, delete on ${[...tenantTableNames, getTableName(work)].join(', ')} to ${role};`);
    return true;
  } catch (error) {
    if (sqlState(error) !== '42501') throw error;
    return false;
  }
}

/** The role to take for every query, if the login itself would bypass row-level security. */
async function chooseRole(driver: Driver): Promise<string | undefined> {
  const [[[bypasses, loginId] = []] = []] = await driver.batch([
    { sql: 'select rolsuper or rolbypassrls, oid::text from pg_roles where rolname = current_user', params: [] },
  ]);
  if (bypasses !== true) return undefined;
  // From PostgreSQL 16, only its creator may grant a role, so a second login on one server needs a role of its own.
  for (const role of [sharedRole, `${sharedRole}_${Number(loginId)}`]) if (await setUpRole(driver, role)) return role;
  throw new Error(
    `The database login bypasses row-level security and may not set up the role ${sharedRole}. Use a login without BYPASSRLS.`,
  );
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
  const database = new Database(driver, await chooseRole(driver));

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
