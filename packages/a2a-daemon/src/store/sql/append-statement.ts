import { type Commit, dayOf } from '@a2a-gateway/engine/store';
import type { SQL } from 'drizzle-orm';
import { encodeRecords, insertRecords } from './audit-queries.ts';
import { tenantColumns } from './collections.ts';
import { compile, type Template, type TenantStatement } from './database.ts';
import { sql } from './drizzle.ts';
import { entries, messages, tasks, work } from './schema.ts';
import { countingSteps } from './usage-queries.ts';

const $ = sql.placeholder;

const ofTask = sql`partition_key = ${$('partition')} and task_id = ${$('taskId')}`;

function isNext({ follows }: Commit): SQL {
  const byNumber = sql`${ofTask} and last_seq = ${$('seq')} - 1`;
  if (follows === undefined) return byNumber;
  // `substr` reads only the start of a large body.
  return sql`${byNumber} and (
    select substr(body, 1, length(${$('follows')})) from ${entries} where ${ofTask} and seq = ${$('seq')} - 1
  ) = ${$('follows')}`;
}

/**
 * The first step, `won`, yields a row only if the entry is next. The task row's lock decides races. Neither form waits
 * for a row that another session has locked or changed.
 */
function claimPosition(commit: Commit): SQL {
  const { seq, record } = commit;
  if (seq === 1) {
    return sql`
      insert into ${tasks} (
        partition_key, task_id, endpoint_id, part_id, caller, task_type, assigned_agent_id, context_id, status,
        awaiting_approval, priority, input_data, output_data, updated_by, created_at, updated_at, completed_at,
        summary, summary_seq, last_seq
      ) select
        ${$('partition')}, ${$('taskId')}, ${$('endpointId')}, ${$('partId')}, ${$('caller')}, ${$('taskType')},
        ${$('agentId')}, ${$('contextId')}, ${$('status')}, ${$('awaitingApproval')}, ${$('priority')},
        ${$('inputData')}, ${$('outputData')}, ${$('updatedBy')}, ${$('createdAt')}, ${$('updatedAt')},
        ${$('completedAt')}, ${$('summary')}, 1, 1
      where not exists (select from ${tasks} where ${ofTask}) on conflict do nothing`;
  }
  const projection = record
    ? sql`status = ${$('status')}, awaiting_approval = ${$('awaitingApproval')}, output_data = ${$('outputData')},
      updated_at = ${$('updatedAt')}, completed_at = ${$('completedAt')},
      summary = ${$('summary')}, summary_seq = last_seq + 1`
    : sql`summary_seq = summary_seq + 1`;
  return sql`
    update ${tasks} set last_seq = last_seq + 1, ${projection}
    where ${ofTask} and exists (select from ${tasks} where ${isNext(commit)} for no key update skip locked)`;
}

function consequences(commit: Commit): SQL[] {
  const ifWon = sql`${ofTask} and exists (select from won)`;
  const steps = [sql`insert into ${entries} select partition_key, task_id, last_seq, ${$('body')} from won`];
  if (commit.compacts) steps.push(sql`delete from ${entries} where ${ifWon} and seq > 1`);
  if (commit.work === null) steps.push(sql`delete from ${work} where ${ifWon}`);
  if (commit.work) {
    steps.push(sql`
      insert into ${work} select
        partition_key, task_id, ${$('owner')}, now() + ${$('dueInMs')} * interval '1 ms', awaiting_approval
      from won on conflict (partition_key, task_id) do update
      set owner = excluded.owner, due_at = excluded.due_at, awaiting_approval = excluded.awaiting_approval`);
  }
  if (commit.work === undefined && commit.record) {
    steps.push(sql`
      update ${work} set awaiting_approval = ${$('awaitingApproval')}
      where ${ifWon} and awaiting_approval <> ${$('awaitingApproval')}`);
  }
  if (commit.message) {
    steps.push(sql`
      insert into ${messages} (
        partition_key, task_id, endpoint_id, part_id, message_id, from_agent_id, to_agent_id, message_type, status,
        conversation_key, exchange, created_at, delivered_at
      ) select
        partition_key, task_id, endpoint_id, part_id, ${$('messageId')}, ${$('fromAgentId')}, ${$('toAgentId')},
        ${$('messageType')}, ${$('messageStatus')}, ${$('conversationKey')}, ${$('exchange')},
        ${$('sentAt')}::timestamptz, ${$('deliveredAt')}::timestamptz
      from won on conflict do nothing`);
  }
  if (commit.audit) steps.push(insertRecords($('partition'), $('audit'), sql`exists (select from won)`));
  return steps;
}

function build(commit: Commit): Template {
  const steps = consequences(commit).map((step, index) => sql`${sql.raw(`step${index}`)} as (${step})`);
  if (commit.usage) steps.push(countingSteps());
  const locked = sql`when exists (select from ${tasks} where ${isNext(commit)}) then 'locked'`;
  return compile(sql`
    with won as (
      ${claimPosition(commit)} returning partition_key, task_id, endpoint_id, part_id, last_seq, awaiting_approval
    ),
    ${sql.join(steps, sql`, `)}
    select case when exists (select from won) then 'won' ${commit.seq > 1 ? locked : undefined} else 'lost' end`);
}

/** Spelled out, because V8 is slow to spread several records into one. */
function valuesOf(commit: Commit): Record<string, unknown> {
  const { partition, taskId, seq, body, follows, record, summary, message, work, audit, usage } = commit;
  const isNew = seq === 1;
  const tenant = isNew ? tenantColumns(partition) : undefined;
  return {
    partition,
    taskId,
    seq,
    body,
    follows,
    summary: summary ?? null,
    endpointId: tenant?.endpointId,
    partId: tenant?.partId,
    owner: work?.owner,
    dueInMs: work?.dueInMs,
    caller: record?.caller,
    taskType: record?.taskType,
    agentId: record?.agentId,
    contextId: record?.contextId,
    status: record?.status,
    awaitingApproval: record?.awaitingApproval,
    priority: record?.priority,
    inputData: isNew ? JSON.stringify(record?.inputData) : undefined,
    outputData: JSON.stringify(record?.outputData),
    updatedBy: record?.updatedBy,
    createdAt: isNew ? record?.createdAt.toISOString() : undefined,
    updatedAt: record?.updatedAt.toISOString(),
    completedAt: record?.completedAt?.toISOString() ?? null,
    messageId: message?.id,
    fromAgentId: message?.fromAgentId,
    toAgentId: message?.toAgentId,
    messageType: message?.messageType,
    messageStatus: message?.status,
    conversationKey: message?.conversationKey,
    exchange: message?.exchange,
    sentAt: message?.createdAt.toISOString(),
    deliveredAt: message?.deliveredAt?.toISOString() ?? null,
    audit: audit && encodeRecords(audit),
    usageDay: usage && dayOf(usage.at),
    usageCaller: usage?.caller,
    usageAgent: usage?.agent,
    tasks: usage?.tasks,
    unknownTasks: usage?.unknownTasks,
    unpricedTasks: usage?.unpricedTasks,
    inputTokens: usage?.inputTokens,
    outputTokens: usage?.outputTokens,
    nanoCost: usage?.nanoCost,
  };
}

/** Turns each commit into one statement, which returns `won`, `lost` or `locked`. */
export function createAppendStatements(): (commit: Commit) => TenantStatement {
  const templates = new Map<string, Template>();
  return (commit) => {
    const { seq, follows, record, message, work, compacts, audit, usage } = commit;
    const shape = [
      seq === 1,
      follows === undefined,
      !record,
      !message,
      !work,
      work === null,
      !compacts,
      !audit,
      !usage,
    ].join();
    const template = templates.get(shape) ?? build(commit);
    templates.set(shape, template);
    const { sql, params } = template(valuesOf(commit));
    return { sql, params, partition: commit.partition };
  };
}
