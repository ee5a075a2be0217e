import { randomUUID } from 'node:crypto';
import type { AgentRecord, SettingRecord } from '@a2a-gateway/engine/store';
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
import { containing, given, listOf, type PageArgs } from './paging.ts';

interface AgentArgs extends PartitionArgs {
  agentId?: Optional;
  agentName: string;
  endpointUrl: string;
  updatedBy: string;
  capabilities?: Optional<(string | null)[]>;
  metadata?: Json;
  status?: Optional;
}

interface SettingArgs extends PartitionArgs {
  settingId?: Optional;
  updatedBy: string;
  setting?: Json;
}

function showAgent(row: AgentRecord, context: Context): object {
  const metadata = jsonField(context, () => row.metadata);
  const capabilities = jsonField(context, () => row.capabilities);
  return { ...row, ...tenantFields(context), agentId: row.id, agentName: row.name, metadata, capabilities };
}

function showSetting(row: SettingRecord, context: Context): object {
  return { ...row, ...tenantFields(context), settingId: row.id, setting: jsonField(context, () => row.setting) };
}

/** Agents and settings. The catalog applies the rules. */
export const catalogOperations: Operations = {
  queries: {
    async a2aAgent({ agentId }: { agentId: string }, context) {
      const row = await context.engine.catalog.getAgent(context.access, agentId);
      return row && showAgent(row, context);
    },
    async a2aAgentList(args: PageArgs & { status?: Optional; agentName?: Optional }, context, info) {
      const all = context.engine.catalog.agentRows(context.access, given({ status: args.status }));
      const source = await containing(context, all, args.agentName, ({ name }) => name);
      return listOf(source, showAgent, { args, context, info });
    },
    async a2aSetting({ settingId }: { settingId: string }, context) {
      const row = await context.engine.catalog.getSetting(context.access, settingId);
      return row && showSetting(row, context);
    },
    async a2aSettingList(args: PageArgs & { settingId?: Optional }, context, info) {
      const all = context.engine.catalog.settingRows(context.access);
      const source = await containing(context, all, args.settingId, ({ id }) => id);
      return listOf(source, showSetting, { args, context, info });
    },
  },
  mutations: {
    async insertUpdateA2aAgent(args: AgentArgs, context) {
      const { endpointUrl, status, updatedBy } = args;
      checkPartition(args, context.access);
      const row = await context.engine.catalog.saveAgent(context.access, {
        ...{ endpointUrl, status, updatedBy },
        id: args.agentId || randomUUID(),
        name: args.agentName,
        capabilities: args.capabilities?.filter((item) => item !== null),
        // Clients that always send every variable send null for "unchanged", which must not wipe the secrets.
        metadata: args.metadata ?? undefined,
      });
      return { a2aAgent: showAgent(row, context) };
    },
    async deleteA2aAgent({ agentId }: { agentId: string }, { engine, access }) {
      await engine.catalog.deleteAgent(access, agentId);
      return { ok: true };
    },
    async insertUpdateA2aSetting(args: SettingArgs, context) {
      checkPartition(args, context.access);
      const change = {
        id: args.settingId || randomUUID(),
        setting: args.setting ?? undefined,
        updatedBy: args.updatedBy,
      };
      return { a2aSetting: showSetting(await context.engine.catalog.saveSetting(context.access, change), context) };
    },
    async deleteA2aSetting({ settingId }: { settingId: string }, { engine, access }) {
      await engine.catalog.deleteSetting(access, settingId);
      return { ok: true };
    },
  },
};
