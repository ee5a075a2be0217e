import type { Json } from '@a2a-gateway/handler';
import { type Access, requireManager } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import { derivedId } from '../log/ids.ts';
import type { TaskView } from '../log/task-view.ts';
import type { RowSource } from '../row-source.ts';
import { checkName, isStorableName, storableJson } from '../storable.ts';
import { exchangeId, type Filter, type MessageRecord } from '../store/records.ts';
import { checkId, type SendRequest } from '../tasks/send-request.ts';
import { isInScope, maxRecordLength, type RowParts, sourcesOf } from './rows.ts';

/** `taskId`, `status` and `payload` keep their values when they are null or left out. */
export type MessageRowChange = { id: string } & Partial<
  Pick<MessageRecord, 'fromAgentId' | 'toAgentId' | 'messageType' | 'taskId' | 'status' | 'payload'>
>;

const deliveredStatuses = new Set(['delivered', 'acknowledged']);

function toRecord(change: MessageRowChange, row: MessageRecord | undefined): MessageRecord {
  const { id, fromAgentId = null, toAgentId = null, messageType = null } = change;
  const labels = {
    ...{ fromAgentId, toAgentId, messageType },
    taskId: change.taskId ?? row?.taskId ?? null,
    status: change.status ?? row?.status ?? 'sent',
  };
  for (const [field, text] of Object.entries(labels)) checkName(text, field);
  const now = new Date();
  return {
    ...labels,
    id,
    payload: storableJson(change.payload ?? row?.payload ?? {}, 'payload', maxRecordLength),
    conversationKey: null,
    exchange: null,
    createdAt: row?.createdAt ?? now,
    deliveredAt: row?.deliveredAt ?? (deliveredStatuses.has(labels.status.toLowerCase()) ? now : null),
  };
}

/** Messages do not say whose they are, so they are for operators and admins. */
export class MessageRows {
  readonly #parts: RowParts;
  readonly #access: Access;

  /** @internal */
  constructor(parts: RowParts, access: Access) {
    this.#parts = parts;
    this.#access = access;
  }

  async get(id: string): Promise<MessageRecord | undefined> {
    requireManager(this.#access, 'read messages');
    const row = isStorableName(id) ? await this.#parts.store.messages.get(this.#access.partition, id) : undefined;
    return row && isInScope(this.#access, row.fromAgentId) ? row : undefined;
  }

  /** One source, or one for each agent that the principal is limited to. */
  sources(filter: Filter<MessageRecord>, { withoutExchange = false } = {}): RowSource<MessageRecord>[] {
    requireManager(this.#access, 'read messages');
    return sourcesOf(this.#access, this.#parts.store.messages, filter, 'fromAgentId').map(({ list, count }) => ({
      list: (page) => list({ ...page, withoutExchange }),
      count,
    }));
  }

  async save(change: MessageRowChange): Promise<MessageRecord> {
    const { store, limits } = this.#parts;
    const { partition } = this.#access;
    requireManager(this.#access, 'store messages');
    checkId(change.id, 'messageId', limits);
    const row = await store.messages.get(partition, change.id);
    // The id of an answer that a running task has yet to write is kept free too.
    if (row ? row.exchange !== null : change.id.startsWith(exchangeId(''))) {
      const message = `Ids that start with "${exchangeId('')}" are for agents' answers, which only the gateway writes.`;
      throw new DaemonError('invalid-request', message);
    }
    const record = toRecord(change, row);
    if (![record, row ?? record].every(({ fromAgentId }) => isInScope(this.#access, fromAgentId)))
      throw new DaemonError('forbidden', 'These credentials may only store messages from their own agents.');
    await store.messages.put(partition, record);
    return record;
  }

  async delete(id: string): Promise<void> {
    requireManager(this.#access, 'delete a message');
    if (await this.get(id)) await this.#parts.store.messages.delete(this.#access.partition, id);
  }

  /** Sends a task and keeps a row of it, which anyone who may send the task may do. */
  async route(
    request: SendRequest,
    data: { fromAgentId?: string; messageType?: string; payload: Json },
  ): Promise<{ id: string; task: TaskView }> {
    const { fromAgentId = null, messageType = null } = data;
    checkName(fromAgentId, 'metadata.message_data.from_agent_id');
    checkName(messageType, 'metadata.message_data.message_type');
    const payload = storableJson(data.payload, 'metadata.message_data.payload', maxRecordLength);
    const task = await this.#parts.tasks.send(request);
    const id = derivedId(['routed', task.id]);
    const at = new Date(task.messages[0]?.at ?? task.at);
    await this.#parts.store.messages.put(this.#access.partition, {
      ...{ id, fromAgentId, messageType, payload },
      toAgentId: task.agentId,
      taskId: task.id,
      status: 'delivered',
      conversationKey: null,
      exchange: null,
      createdAt: at,
      deliveredAt: at,
    });
    return { id, task };
  }
}
