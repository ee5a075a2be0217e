import {
  type Access,
  type Engine,
  isJsonObject,
  type TaskMessage,
  type TaskStatus,
  type TaskView,
} from '@a2a-gateway/engine';
import type { TaskRecord } from '@a2a-gateway/engine/store';
import type { Json } from '@a2a-gateway/handler';

const statuses: ReadonlyMap<string, TaskStatus> = new Map([
  ['IN_PROGRESS', 'working'],
  ['WORKING', 'working'],
  ['INPUT_REQUIRED', 'input-required'],
  ['AUTH_REQUIRED', 'input-required'],
  ['COMPLETED', 'completed'],
  ['FAILED', 'failed'],
  ['CANCELED', 'canceled'],
  ['CANCELLED', 'canceled'],
  ['REJECTED', 'rejected'],
]);

function textAt(value: Json | undefined, key: string): string | undefined {
  const text = isJsonObject(value) ? value[key] : undefined;
  return typeof text === 'string' ? text : undefined;
}

function toView(partition: string, record: TaskRecord, answer: string): TaskView {
  const { id, inputData, outputData, createdAt, updatedAt } = record;
  const current = {
    status: statuses.get(record.status?.toUpperCase() ?? '') ?? 'submitted',
    at: updatedAt.getTime(),
    reason: textAt(outputData, 'error'),
  };
  const text = textAt(inputData, 'user_query');
  const messages: TaskMessage[] = text
    ? [{ id: `${id}-request`, sender: '', parts: [{ type: 'text', text }], at: createdAt.getTime() }]
    : [];
  return {
    ...current,
    ...{ id, partition, answer, messages },
    agentId: record.agentId ?? '',
    contextId: record.contextId || id,
    caller: '',
    taskType: record.taskType ?? undefined,
    changes: [current],
    artifacts: [],
    decisions: [],
    progress: [],
    usage: { inputTokens: 0, outputTokens: 0 },
  };
}

/** A task that is only a row: SilvaEngine's, or one made through GraphQL. It has no caller, so only managers see it. */
export async function findOldTask(engine: Engine, access: Access, taskId: string): Promise<TaskView | undefined> {
  const found = await engine.records(access).tasks.plain(taskId);
  if (!found) return undefined;
  const { row, reply } = found;
  // The row keeps only the answer's first 500 characters.
  return toView(access.partition, row, textAt(reply, 'content') ?? textAt(row.outputData, 'content') ?? '');
}
