import type { TaskMessage, TaskStatus, TaskView } from '@a2a-gateway/engine';
import { type Access, isJsonObject, isManager, isStorableName, mayUseAgent } from '@a2a-gateway/engine';
import type { Store, TaskRecord } from '@a2a-gateway/engine/store';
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
export async function findOldTask(store: Store, access: Access, taskId: string): Promise<TaskView | undefined> {
  const { principal, partition } = access;
  if (!isManager(principal) || !isStorableName(taskId)) return undefined;
  const record = await store.tasks.get(partition, taskId);
  if (!record || record.caller !== null || !mayUseAgent(principal, record.agentId ?? '')) return undefined;
  // The row keeps only the answer's first 500 characters.
  const [reply] = await store.messages.list(partition, { taskId, messageType: 'agent' }, { offset: 0, limit: 1 });
  return toView(partition, record, textAt(reply?.payload, 'content') ?? textAt(record.outputData, 'content') ?? '');
}
