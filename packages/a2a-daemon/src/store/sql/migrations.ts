/**
 * Applied in order, once each. A released migration is never edited. Earlier releases keep serving on the result, so
 * one only adds. One that could not would have to insert its number as a `version`, which locks them out.
 */
export const migrations: readonly string[] = [
  // The first four tables are SilvaEngine's. Each may already exist, in any of its layouts.
  `
  create table if not exists a2a_agents (
    partition_key varchar(128) not null, agent_id varchar not null, endpoint_id varchar, part_id varchar,
    agent_name varchar, capabilities text, endpoint_url varchar, status varchar, metadata jsonb, updated_by varchar,
    created_at timestamptz not null default now(), updated_at timestamptz not null default now(),
    primary key (partition_key, agent_id)
  );
  alter table a2a_agents alter updated_by type varchar;

  create table if not exists a2a_settings (
    partition_key varchar(128) not null, setting_id varchar not null, endpoint_id varchar, part_id varchar,
    setting jsonb, updated_by varchar,
    created_at timestamptz not null default now(), updated_at timestamptz not null default now(),
    primary key (partition_key, setting_id)
  );
  alter table a2a_settings alter updated_by type varchar;

  create table if not exists a2a_tasks (
    partition_key varchar(128) not null, task_id varchar not null, endpoint_id varchar, part_id varchar,
    task_type varchar, assigned_agent_id varchar, status varchar, priority varchar,
    input_data jsonb, output_data jsonb, updated_by varchar, completed_at timestamptz,
    created_at timestamptz not null default now(), updated_at timestamptz not null default now(),
    primary key (partition_key, task_id)
  );
  alter table a2a_tasks
    alter updated_by type varchar,
    add if not exists context_id varchar,
    add if not exists created_at_sdk timestamptz,
    add if not exists last_modified timestamptz,
    add caller varchar,
    add awaiting_approval boolean not null default false,
    add last_seq integer;
  -- Each is partial so that a lookup by id cannot use it. Until the table had statistics the planner did, and every
  -- append then read all of its partition's tasks.
  create index a2a_tasks_created on a2a_tasks (partition_key, created_at, task_id) where created_at > '-infinity';
  create index a2a_tasks_updated on a2a_tasks (partition_key, updated_at, task_id) where caller is not null;
  create index a2a_tasks_caller on a2a_tasks (partition_key, caller, updated_at, task_id) where caller is not null;
  create index a2a_tasks_status on a2a_tasks (partition_key, status, updated_at, task_id) where status is not null;
  create index a2a_tasks_agent on a2a_tasks (partition_key, assigned_agent_id, updated_at, task_id)
    where assigned_agent_id is not null;
  create index a2a_tasks_context on a2a_tasks (partition_key, context_id) where context_id is not null;
  create index a2a_tasks_approvals on a2a_tasks (partition_key, updated_at, task_id) where awaiting_approval;

  create table if not exists a2a_messages (
    partition_key varchar(128) not null, message_id varchar not null, endpoint_id varchar, part_id varchar,
    from_agent_id varchar, to_agent_id varchar, message_type varchar, payload jsonb, status varchar,
    created_at timestamptz not null default now(), delivered_at timestamptz,
    primary key (partition_key, message_id)
  );
  alter table a2a_messages add if not exists task_id varchar, add conversation_key varchar, add exchange text;
  create index a2a_messages_created on a2a_messages (partition_key, created_at, message_id);
  create index a2a_messages_conversation on a2a_messages (partition_key, conversation_key, created_at);

  create table a2a_task_log (
    partition_key varchar(128) not null, task_id varchar not null, seq integer not null, body text not null,
    primary key (partition_key, task_id, seq)
  );

  create table a2a_keys (
    partition_key varchar(128) not null, key_id varchar not null, endpoint_id varchar, part_id varchar,
    name varchar not null, hash varchar not null, role varchar not null, agents jsonb, created_by varchar not null,
    created_at timestamptz not null, expires_at timestamptz, revoked_at timestamptz,
    primary key (partition_key, key_id)
  );

  create table a2a_rate_counters (
    partition_key varchar(128) not null, key varchar not null, count integer not null, resets_at timestamptz not null,
    primary key (partition_key, key)
  );

  create table a2a_work (
    partition_key varchar(128) not null, task_id varchar not null, owner varchar, due_at timestamptz not null,
    awaiting_approval boolean not null default false,
    primary key (partition_key, task_id)
  );
  create index a2a_work_due on a2a_work (due_at);

  do $policies$
  declare tenant_table text;
  begin
    foreach tenant_table in array array[
      'a2a_agents', 'a2a_settings', 'a2a_tasks', 'a2a_messages', 'a2a_task_log', 'a2a_keys', 'a2a_rate_counters'
    ] loop
      execute format('alter table %I enable row level security, force row level security', tenant_table);
      execute format('drop policy if exists tenant_isolation on %I', tenant_table);
      execute format(
        $policy$create policy tenant_isolation on %I
          using (partition_key = (select nullif(current_setting('app.tenant_id', true), '')))$policy$,
        tenant_table
      );
    end loop;
  end $policies$;
  `,
  `
  alter table a2a_gateway_migrations add applied integer;
  alter table a2a_tasks add summary text, add summary_seq integer;
  `,
  `
  create table a2a_audit (
    partition_key varchar(128) not null, id uuid not null, at timestamptz not null, actor varchar,
    action varchar not null, target varchar not null, agent_id varchar, details text not null,
    unconfirmed boolean not null default false,
    primary key (partition_key, id)
  );
  create index a2a_audit_actor on a2a_audit (partition_key, actor, id);
  create index a2a_audit_action on a2a_audit (partition_key, action, id);
  create index a2a_audit_target on a2a_audit (partition_key, target, id);
  create index a2a_audit_agent on a2a_audit (partition_key, agent_id, id);
  create policy never_edited on a2a_audit as restrictive for update with check (false);

  create table a2a_usage (
    partition_key varchar(128) not null, day date not null, caller varchar not null, agent_id varchar not null,
    slot bigint not null, tasks bigint not null, unknown_tasks bigint not null, unpriced_tasks bigint not null,
    input_tokens bigint not null, output_tokens bigint not null, nano_cost numeric not null,
    primary key (partition_key, day, caller, agent_id, slot)
  );

  create table a2a_budgets (
    partition_key varchar(128) not null, budget_id varchar not null, endpoint_id varchar, part_id varchar,
    limits jsonb not null, updated_by varchar,
    created_at timestamptz not null default now(), updated_at timestamptz not null default now(),
    primary key (partition_key, budget_id)
  );

  do $policies$
  declare tenant_table text;
  begin
    foreach tenant_table in array array['a2a_audit', 'a2a_usage', 'a2a_budgets'] loop
      execute format('alter table %I enable row level security, force row level security', tenant_table);
      execute format(
        $policy$create policy tenant_isolation on %I
          using (partition_key = (select nullif(current_setting('app.tenant_id', true), '')))$policy$,
        tenant_table
      );
    end loop;
  end $policies$;
  `,
];
