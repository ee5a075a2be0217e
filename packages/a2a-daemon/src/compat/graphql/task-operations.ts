import { randomUUID } from 'node:crypto';
import type { TaskRecord } from '@a2a-gateway/engine/store';
import type { Json } from '@a2a-gateway/handler';
import {
  type Context,
  checkPartition,
  jsonField,
  type Operations,
  type Optional,
  type PartitionArgs,
  tenantFields,
} from './context.ts';
import { given, listOf, merged, type PageArgs } from './paging.ts';

type TaskLabels = Partial<Record<'taskType' | 'assignedAgentId' | 'contextId' | 'priority' | 'status', Optional>>;
type TaskArgs = PartitionArgs &
  TaskLabels & { taskId?: Optional; updatedBy?: Optional; inputData?: Json; outputData?: Json };

function showTask(row: TaskRecord, context: Context): object {
  const { tasks } = context.engine.records(context.access);
  let whole: Promise<Pick<TaskRecord, 'inputData' | 'outputData'>> | undefined;
  async function read(field: 'inputData' | 'outputData'): Promise<Json> {
    if (!tasks.mayBeCut(row, field)) return row[field];
    whole ??= context.budget.read(() => tasks.whole(row.id));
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

export const taskOperations: Operations = {
  queries: {
    async a2aTask({ taskId }: { taskId: string }, context) {
      const row = await context.engine.records(context.access).tasks.get(taskId);
      return row && showTask(row, context);
    },
    async a2aTaskList(args: PageArgs & TaskLabels, context, info) {
      const { taskType, assignedAgentId: agentId, contextId, priority } = args;
      const filter = given({ taskType, agentId, contextId, priority, status: args.status?.toUpperCase() });
      const source = await merged(context, context.engine.records(context.access).tasks.sources(filter));
      return listOf(source, showTask, { args, context, info });
    },
  },
  mutations: {
    async insertUpdateA2aTask(args: TaskArgs, context) {
      const { engine, access } = context;
      checkPartition(args, access);
      const change = { ...args, id: args.taskId || randomUUID(), agentId: args.assignedAgentId };
      return { a2aTask: showTask(await engine.records(access).tasks.save(change), context) };
    },
    async deleteA2aTask({ taskId }: { taskId: string }, { engine, access }) {
      await engine.records(access).tasks.delete(taskId);
      return { ok: true };
    },
  },
};
