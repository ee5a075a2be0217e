import { runSql } from '@a2a-gateway/testbed/database/postgres-server';

/** What the first release asks before it starts. It is frozen: replicas of that release will never ask anything else. */
export async function firstReleaseStarts(url: string): Promise<boolean> {
  const [latest] = await runSql(url, 'select max(version) from a2a_gateway_migrations');
  const unprotected = await runSql(
    url,
    `select relname from pg_class
     where oid = any (string_to_array(
       'a2a_agents,a2a_settings,a2a_tasks,a2a_messages,a2a_keys,a2a_task_log,a2a_rate_counters', ','
     )::regclass[]) and not (
       relforcerowsecurity and row_security_active(oid) and (
         select count(*) = 1 and bool_and(pg_get_expr(polqual, polrelid) like '%app.tenant_id%' and polwithcheck is null)
         from pg_policy where polrelid = pg_class.oid and polpermissive))`,
  );
  return Number(latest?.max) === 1 && unprotected.length === 0;
}
