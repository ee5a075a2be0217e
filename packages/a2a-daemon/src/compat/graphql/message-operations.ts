import { randomUUID } from 'node:crypto';
import type { MessageRecord } from '@a2a-gateway/engine/store';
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
import { selects } from './limits.ts';
import { given, listOf, merged, type PageArgs } from './paging.ts';

type MessageLabels = Partial<Record<'fromAgentId' | 'toAgentId' | 'messageType' | 'status', Optional>>;
type MessageArgs = PartitionArgs & MessageLabels & { messageId?: Optional; taskId?: Optional; payload?: Json };

function payloadOf({ payload, exchange }: MessageRecord): Json {
  if (exchange === null) return payload;
  const answers = (JSON.parse(exchange) as HistoryMessage[]).filter(({ role }) => role === 'agent');
  return { content: answers.map(({ parts }) => textOf(parts)).join('\n\n') };
}

function showMessage(row: MessageRecord, context: Context): object {
  return { ...row, ...tenantFields(context), messageId: row.id, payload: jsonField(context, () => payloadOf(row)) };
}

export const messageOperations: Operations = {
  queries: {
    async a2aMessage({ messageId }: { messageId: string }, context) {
      const { engine, access, budget } = context;
      const row = await budget.read(() => engine.records(access).messages.get(messageId));
      return row && showMessage(row, context);
    },
    async a2aMessageList(args: PageArgs & MessageLabels, context, info) {
      const { fromAgentId, toAgentId, messageType, status } = args;
      const filter = given({ fromAgentId, toAgentId, messageType, status });
      const selections = info.fieldNodes.map(({ selectionSet }) => selectionSet);
      const withoutExchange = !selects('payload', selections, info.fragments);
      const source = await merged(
        context,
        context.engine.records(context.access).messages.sources(filter, { withoutExchange }),
      );
      return listOf(source, showMessage, { args, context, info });
    },
  },
  mutations: {
    async insertUpdateA2aMessage(args: MessageArgs, context) {
      const { engine, access } = context;
      checkPartition(args, access);
      const row = await engine.records(access).messages.save({ ...args, id: args.messageId || randomUUID() });
      return { a2aMessage: showMessage(row, context) };
    },
    async deleteA2aMessage({ messageId }: { messageId: string }, { engine, access }) {
      await engine.records(access).messages.delete(messageId);
      return { ok: true };
    },
  },
};
