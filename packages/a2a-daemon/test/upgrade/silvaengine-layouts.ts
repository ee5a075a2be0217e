/** `startup` is made by `initialize_tables`; `alembic` by migrations 0001 to 0005; `alembic-0006` adds the sixth. */
export const layouts = ['startup', 'alembic', 'alembic-0006'] as const;
export type Layout = (typeof layouts)[number];

export const oldTables = ['a2a_agents', 'a2a_tasks', 'a2a_messages', 'a2a_settings'];

const edited = 'updated_by varchar(64), updated_at timestamptz not null default now()';

function table(kind: string, columns: string): string {
  return `create table a2a_${kind}s (
    partition_key varchar(128) not null, ${kind}_id varchar not null, endpoint_id varchar, part_id varchar, ${columns},
    created_at timestamptz not null default now(), primary key (partition_key, ${kind}_id));`;
}

function index(name: string, column: string, suffix = column): string {
  return `create index idx_${name}_partition_${suffix} on ${name} (partition_key, ${column});`;
}

function rows(part: string, layout: Layout): string {
  const tenant = `'a2a#${part}', 'a2a', '${part}'`;
  const metadata = JSON.stringify({
    module_name: 'a2a_daemon_engine.handlers.a2a_hermes_handler',
    class_name: 'HermesAgentHandler',
    hermes_api_url: `http://${part}.test`,
    hermes_api_key: `${part}-key`,
    hermes_timeout: 45,
  });
  return `
    insert into a2a_agents (partition_key, endpoint_id, part_id, agent_id, agent_name, capabilities, status, metadata) values
      (${tenant}, 'analyst', 'Analyst', E'[\\n  "sums"\\n]', 'active', '${metadata}'),
      (${tenant}, 'bare', null, null, null, null);
    insert into a2a_settings (partition_key, endpoint_id, part_id, setting_id, setting) values
      (${tenant}, 'defaults', '{"region": "north", "smtp_password": "${part}-password"}');
    insert into a2a_tasks (partition_key, endpoint_id, part_id, task_id, assigned_agent_id, status, input_data, output_data) values
      (${tenant}, 'finished', 'analyst', 'COMPLETED', '{"user_query": "Søk 😀 ${part}"}', '{"content": "42"}'),
      (${tenant}, 'stuck', 'analyst', 'IN_PROGRESS', '{"user_query": "never again"}', '{}'),
      (${tenant}, 'queued', null, 'SUBMITTED', null, null);
    insert into a2a_messages (partition_key, endpoint_id, part_id, message_id, message_type, payload, status) values
      (${tenant}, 'reply', 'agent', '{"content": "42"}', 'delivered');
    ${layout === 'startup' ? "update a2a_messages set task_id = 'finished';" : ''}
    ${layout === 'alembic-0006' ? "update a2a_messages set context_id = 'thread', role = 'agent';" : ''}`;
}

/** A SilvaEngine database with rows in the partitions `a2a#north` and `a2a#south`. */
export function createLayout(layout: Layout): string {
  const messageColumns = {
    startup: 'task_id varchar,',
    alembic: '',
    'alembic-0006': 'context_id varchar, role varchar,',
  };
  return [
    table(
      'agent',
      `agent_name varchar, capabilities text, endpoint_url varchar, status varchar, metadata jsonb, ${edited}`,
    ),
    table('setting', `setting jsonb, ${edited}`),
    table(
      'task',
      `task_type varchar, assigned_agent_id varchar, status varchar, priority varchar, input_data jsonb,
       output_data jsonb, context_id varchar, completed_at timestamptz, created_at_sdk timestamptz,
       last_modified timestamptz, ${edited}`,
    ),
    table(
      'message',
      `from_agent_id varchar, to_agent_id varchar, message_type varchar, ${messageColumns[layout]} payload jsonb,
       status varchar, delivered_at timestamptz`,
    ),
    ...['a2a_agents', 'a2a_tasks', 'a2a_messages'].map((name) => index(name, 'status')),
    index('a2a_tasks', 'priority'),
    layout === 'alembic-0006' ? index('a2a_messages', 'context_id', 'context') : '',
    layout === 'startup' ? '' : 'create table a2a_alembic_version (version_num varchar(32) primary key);',
    rows('north', layout),
    rows('south', layout),
    ...oldTables.map(
      (name) => `
        alter table ${name} enable row level security, force row level security;
        create policy tenant_isolation on ${name} using (partition_key = current_setting('app.tenant_id', true));`,
    ),
  ].join('\n');
}
