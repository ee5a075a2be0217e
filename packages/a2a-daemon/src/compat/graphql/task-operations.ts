import { randomUUID } from 'node:crypto';
import {
  checkId,
  checkName,
  DaemonError,
  isManager,
  isStorableName,
  previewLength,
  refuseApprover,
  requireManager,
  storableJson,
} from '@a2a-gateway/engine';
import type { TaskRecord } from '@a2a-gateway/engine/store';
import { type Json, textOf } from '@a2a-gateway/handler';
import {
  type Context,
  checkPartition,
  jsonField,
  type Operations,
  type Optional,
  type PartitionArgs,
  tenantFields,
} from './context.ts';
import { limits } from './limits.ts';
import { given, isInScope, listOf, type PageArgs, visibleRows } from './paging.ts';

type TaskLabels = Partial<Record<'taskType' | 'assignedAgentId' | 'contextId' | 'priority' | 'status', Optional>>;
type TaskArgs = PartitionArgs &
  TaskLabels & { taskId?: Optional; updatedBy?: Optional; inputData?: Json; outputData?: Json };

const finalStatuses = new Set(['COMPLETED', 'FAILED', 'CANCELED', 'CANCELLED', 'REJECTED']);

/** The row of a task that ran has only the start of each text, with unstorable characters replaced. */
function mayBeCut(preview: Json): boolean {
  return Object.values(preview ?? {}).some(
    (text) => typeof text === 'string' && (text.length >= previewLength || text.includes('\uFFFD')),
  );
}

function showTask(row: TaskRecord, context: Context): object {
  const { services, access, budget } = context;
  let whole: Promise<Pick<TaskRecord, 'inputData' | 'outputData'>> | undefined;
  async function read(field: 'inputData' | 'outputData'): Promise<Json> {
    if (row.caller === null || !mayBeCut(row[field])) return row[field];
    whole ??= budget.read(async () => {
      const { messages, answer, reason } = await services.engine.get(access, row.id);
      return {
        inputData: { user_query: textOf(messages[0]?.parts ?? []) },
        outputData: { content: answer, ...(reason && { error: reason }) },
      };
    });
    return (await whole)[field];
  }
  return {
    ...row,
    ...tenantFields(context),
    taskId: row.id,
    assignedAgentId: row.agentId,
    createdAtSdk: row.createdAt,
    lastModified: row.updatedAt,
    inputData: jsonField(context, () => read('inputData')),
    outputData: jsonField(context, () => read('outputData')),
  };
}

async function findTask({ services, access }: Context, id: string): Promise<TaskRecord | undefined> {
  const row = isStorableName(id) ? await services.store.tasks.get(access.partition, id) : undefined;
  const isOwn = isManager(access.principal) || row?.caller === access.principal.subject;
  return row && isOwn && isInScope(access, row.agentId) ? row : undefined;
}

function toRecord(id: string, args: TaskArgs, row: TaskRecord | undefined, subject: string): TaskRecord {
  const { taskType, assignedAgentId, contextId, priority, updatedBy } = args;
  const status = args.status?.toUpperCase() ?? row?.status ?? 'SUBMITTED';
  for (const [field, text] of Object.entries({ taskType, assignedAgentId, contextId, priority, status, updatedBy }))
    checkName(text, field);
  const data = (field: 'inputData' | 'outputData'): Json =>
    storableJson(args[field] ?? row?.[field] ?? {}, field, limits.recordLength);
  const now = new Date();
  return {
    id,
    status,
    caller: null,
    awaitingApproval: false,
    taskType: taskType ?? null,
    agentId: assignedAgentId ?? row?.agentId ?? null,
    contextId: contextId ?? row?.contextId ?? null,
    priority: priority ?? row?.priority ?? 'medium',
    inputData: data('inputData'),
    outputData: data('outputData'),
    updatedBy: updatedBy ?? subject,
    createdAt: row?.createdAt ?? now,
    updatedAt: now,
    completedAt: finalStatuses.has(status) ? (row?.completedAt ?? now) : null,
  };
}

/** A task with a `caller` belongs to the engine. Any other is a record, which only operators and admins see. */
export const taskOperations: Operations = {
  queries: {
    async a2aTask({ taskId }: { taskId: string }, context) {
      refuseApprover(context.access, 'read tasks');
      const row = await findTask(context, taskId);
      return row && showTask(row, context);
    },
    async a2aTaskList(args: PageArgs & TaskLabels, context, info) {
      const { taskType, assignedAgentId: agentId, contextId, priority } = args;
      const { principal } = context.access;
      refuseApprover(context.access, 'read tasks');
      const filter = {
        ...given({ taskType, agentId, contextId, priority, status: args.status?.toUpperCase() }),
        ...(!isManager(principal) && { caller: principal.subject }),
      };
      const source = await visibleRows(context, context.services.store.tasks, filter, 'agentId');
      return listOf(source, showTask, { args, context, info });
    },
  },
  mutations: {
    async insertUpdateA2aTask(args: TaskArgs, context) {
      const { services, access } = context;
      const id = args.taskId || randomUUID();
      requireManager(access, 'store task records');
      checkPartition(args, access);
      checkId(id, 'taskId', services.limits);
      const row = await services.store.tasks.get(access.partition, id);
      const record = toRecord(id, args, row, access.principal.subject);
      if (![record, row ?? record].every(({ agentId }) => isInScope(access, agentId)))
        throw new DaemonError('forbidden', 'These credentials may only store tasks of their own agents.');
      if (await services.store.tasks.put(access.partition, record)) return { a2aTask: showTask(record, context) };
      throw new DaemonError(
        'task-id-taken',
        `Task ${id} was sent to an agent, so only the gateway changes it. To stop it, cancel it.`,
      );
    },
    async deleteA2aTask({ taskId }: { taskId: string }, context) {
      const { services, access } = context;
      requireManager(access, 'delete a task');
      const row = await findTask(context, taskId);
      if (row?.caller === null) await services.store.tasks.delete(access.partition, taskId);
      else if (row) await services.engine.remove(access, taskId);
      return { ok: true };
    },
  },
};
