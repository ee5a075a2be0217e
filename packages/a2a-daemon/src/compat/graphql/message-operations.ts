import { randomUUID } from 'node:crypto';
import { checkId, checkName, DaemonError, isStorableName, requireManager, storableJson } from '@a2a-gateway/engine';
import { exchangeId, type MessageRecord } from '@a2a-gateway/engine/store';
import { type HistoryMessage, type Json, textOf } from '@a2a-gateway/handler';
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

type MessageLabels = Partial<Record<'fromAgentId' | 'toAgentId' | 'messageType' | 'status', Optional>>;
type MessageArgs = PartitionArgs & MessageLabels & { messageId?: Optional; taskId?: Optional; payload?: Json };

const deliveredStatuses = new Set(['delivered', 'acknowledged']);

function payloadOf({ payload, exchange }: MessageRecord): Json {
  if (exchange === null) return payload;
  const answers = (JSON.parse(exchange) as HistoryMessage[]).filter(({ role }) => role === 'agent');
  return { content: answers.map(({ parts }) => textOf(parts)).join('\n\n') };
}

function showMessage(row: MessageRecord, context: Context): object {
  return { ...row, ...tenantFields(context), messageId: row.id, payload: jsonField(context, () => payloadOf(row)) };
}

async function findMessage({ services, access }: Context, id: string): Promise<MessageRecord | undefined> {
  const row = isStorableName(id) ? await services.store.messages.get(access.partition, id) : undefined;
  return row && isInScope(access, row.fromAgentId) ? row : undefined;
}

function toRecord(id: string, args: MessageArgs, row: MessageRecord | undefined): MessageRecord {
  const { fromAgentId = null, toAgentId = null, messageType = null } = args;
  const labels = {
    ...{ fromAgentId, toAgentId, messageType },
    taskId: args.taskId ?? row?.taskId ?? null,
    status: args.status ?? row?.status ?? 'sent',
  };
  for (const [field, text] of Object.entries(labels)) checkName(text, field);
  const now = new Date();
  return {
    ...labels,
    id,
    payload: storableJson(args.payload ?? row?.payload ?? {}, 'payload', limits.recordLength),
    conversationKey: null,
    exchange: null,
    createdAt: row?.createdAt ?? now,
    deliveredAt: row?.deliveredAt ?? (deliveredStatuses.has(labels.status.toLowerCase()) ? now : null),
  };
}

/** Messages do not say whose they are, so they are for operators and admins. */
export const messageOperations: Operations = {
  queries: {
    async a2aMessage({ messageId }: { messageId: string }, context) {
      requireManager(context.access, 'read messages');
      const row = await context.budget.read(() => findMessage(context, messageId));
      return row && showMessage(row, context);
    },
    async a2aMessageList(args: PageArgs & MessageLabels, context, info) {
      const { fromAgentId, toAgentId, messageType, status } = args;
      requireManager(context.access, 'read messages');
      const filter = given({ fromAgentId, toAgentId, messageType, status });
      const source = await visibleRows(context, context.services.store.messages, filter, 'fromAgentId');
      return listOf(source, showMessage, { args, context, info });
    },
  },
  mutations: {
    async insertUpdateA2aMessage(args: MessageArgs, context) {
      const { services, access } = context;
      const id = args.messageId || randomUUID();
      requireManager(access, 'store messages');
      checkPartition(args, access);
      checkId(id, 'messageId', services.limits);
      const row = await services.store.messages.get(access.partition, id);
      // The id of an answer that a running task has yet to write is kept free too.
      if (row ? row.exchange !== null : id.startsWith(exchangeId(''))) {
        const message = `Ids that start with "${exchangeId('')}" are for agents' answers, which only the gateway writes.`;
        throw new DaemonError('invalid-request', message);
      }
      const record = toRecord(id, args, row);
      if (![record, row ?? record].every(({ fromAgentId }) => isInScope(access, fromAgentId)))
        throw new DaemonError('forbidden', 'These credentials may only store messages from their own agents.');
      await services.store.messages.put(access.partition, record);
      return { a2aMessage: showMessage(record, context) };
    },
    async deleteA2aMessage({ messageId }: { messageId: string }, context) {
      const { services, access } = context;
      requireManager(access, 'delete a message');
      if (await findMessage(context, messageId)) await services.store.messages.delete(access.partition, messageId);
      return { ok: true };
    },
  },
};
