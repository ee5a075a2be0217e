import type { Agent, Defaults, Handler, JsonSchema, Settings } from '@a2a-gateway/cli/api';
import {
  type AgentEntry,
  checkHealth,
  defaultsId,
  isJsonObject,
  isManager,
  mask,
  parseCapabilities,
  policySchema,
  policySecrets,
  requireManager,
  settingKeys,
  settingName,
} from '@a2a-gateway/engine';
import type { SettingRecord } from '@a2a-gateway/engine/store';
import { HttpError } from '@a2a-gateway/gateway-core';
import type { AgentHandler, Json } from '@a2a-gateway/handler';
import { z } from 'zod';
import { agentUrl } from '../protocol/cards/agent-address.ts';
import type { Services } from '../protocol/services.ts';
import { type Endpoint, type EndpointCall, endpoint } from './endpoint.ts';
import { etagOf, preconditionOf } from './preconditions.ts';

const jsonObject = z
  .custom<Json>((value) => isJsonObject(value as Json), 'expected a JSON object')
  .meta({ type: 'object', additionalProperties: true });
const agentChange = z.strictObject({
  name: z.string().nullish(),
  status: z.enum(['active', 'inactive']).optional(),
  capabilities: z.array(z.string()).optional(),
  endpointUrl: z.string().nullish(),
  metadata: jsonObject.optional(),
});
const json = z.custom<Json>((value) => value !== undefined, 'expected JSON');
const ruleTrial = z.strictObject({
  kind: z.enum(['request', 'tool']),
  rules: json,
  sample: z.strictObject({
    caller: z
      .strictObject({ subject: z.string(), role: z.enum(['admin', 'operator', 'approver', 'caller']) })
      .optional(),
    agentId: z.string().optional(),
    text: z.string().optional(),
    data: json.optional(),
    tool: z.string().optional(),
    arguments: json.optional(),
  }),
});
const defaultsChange = z.strictObject({ settings: jsonObject });
const healthQuery = z.object({ timeout: z.coerce.number().positive().max(30).default(10) });

function showHandler({ name, accepts, config }: AgentHandler): Handler {
  const schema = config.schema['~standard'].jsonSchema.input({ target: 'draft-2020-12' });
  return { name, accepts, schema, secrets: config.secrets ?? [], addresses: config.addresses ?? [] };
}

function notFound(id: string): HttpError {
  return new HttpError(404, `There is no agent ${JSON.stringify(id.slice(0, 256))} in this partition.`);
}

function tagged<Shown extends { etag: string }>({ response }: EndpointCall, shown: Shown): Shown {
  response.setHeader('ETag', shown.etag);
  return shown;
}

/** Handlers, agents and the partition's defaults. @internal */
export function agentEndpoints({ engine: { agents, catalog }, cards }: Services): Endpoint[] {
  const known = new Set([
    ...agents.handlers.flatMap(settingKeys),
    ...Object.keys(policySchema.shape),
    ...['agent_type', 'module_name', 'class_name'],
  ]);

  /** A form looks settings up by the schema's spelling. */
  function inSchemaSpelling(settings: Json | undefined): Settings {
    const entries = Object.entries(isJsonObject(settings) ? settings : {});
    return Object.fromEntries(
      entries.map(([key, value]) => [known.has(settingName(key)) ? settingName(key) : key, value]),
    );
  }

  function showAgent({ access, context }: EndpointCall, entry: AgentEntry): Agent {
    const { source, agent, problem, warnings, undeletable } = entry;
    const url = agentUrl(cards.baseUrl(context.publicUrl), access.partition, source.id);
    const description = agent?.metadata.description;
    const manages = isManager(access.principal);
    return {
      id: source.id,
      name: source.name || source.id,
      description: typeof description === 'string' ? description : null,
      status: source.status?.toLowerCase() ?? 'active',
      capabilities: parseCapabilities(source.capabilities),
      type: agent?.handler.name ?? null,
      builtIn: source.createdAt === undefined,
      overridesBuiltIn: source.createdAt !== undefined && catalog.isBuiltIn(source.id),
      isDefault: source.id === agents.defaultAgentId,
      requiresApproval: agent?.policy.requireApproval ?? false,
      url,
      cardUrl: `${url}.well-known/agent-card.json`,
      endpointUrl: source.endpointUrl ?? null,
      metadata: manages ? inSchemaSpelling(source.metadata) : null,
      problem: problem ?? null,
      warnings,
      undeletable,
      etag: etagOf(source),
      updatedAt: source.updatedAt?.toISOString() ?? null,
      updatedBy: source.updatedBy ?? null,
    };
  }

  function showDefaults(row: SettingRecord | undefined): Defaults {
    const { setting, updatedAt, updatedBy = null } = row ?? {};
    return {
      settings: inSchemaSpelling(setting),
      etag: etagOf(row),
      updatedAt: updatedAt?.toISOString() ?? null,
      updatedBy,
    };
  }

  async function findAgent({ access, id }: EndpointCall): Promise<AgentEntry> {
    const [entry] = await catalog.entries(access, id);
    if (!entry) throw notFound(id);
    return entry;
  }

  return [
    endpoint({
      name: 'list_handlers',
      method: 'GET',
      path: 'handlers',
      summary: 'List the handlers and the schemas of their settings',
      async serve({ access }) {
        requireManager(access, 'list handlers');
        const policy = { schema: z.toJSONSchema(policySchema, { io: 'input' }) as JsonSchema, secrets: policySecrets };
        return { handlers: agents.handlers.map(showHandler), policy, mask };
      },
    }),
    endpoint({
      name: 'list_agents',
      method: 'GET',
      path: 'agents',
      summary: 'List agents, built-in ones included',
      serve: async (call) => ({ agents: (await catalog.entries(call.access)).map((entry) => showAgent(call, entry)) }),
    }),
    endpoint({
      name: 'get_agent',
      method: 'GET',
      path: 'agents/{id}',
      summary: 'Read an agent',
      serve: async (call) => tagged(call, showAgent(call, await findAgent(call))),
    }),
    endpoint({
      name: 'put_agent',
      method: 'PUT',
      path: 'agents/{id}',
      summary: 'Create or change an agent',
      body: agentChange,
      async serve(call) {
        const change = { ...(await call.body()), id: call.id };
        const source = await catalog.saveAgent(call.access, change, preconditionOf(call.headers, 'this agent'));
        // The tag must be that of this save, even if another has followed.
        return tagged(call, showAgent(call, { ...(await findAgent(call)), source }));
      },
    }),
    endpoint({
      name: 'delete_agent',
      method: 'DELETE',
      path: 'agents/{id}',
      summary: 'Delete an agent',
      async serve(call) {
        if (!(await catalog.deleteAgent(call.access, call.id, preconditionOf(call.headers, 'this agent')))) {
          await findAgent(call);
          throw new HttpError(409, 'This agent is built in and cannot be deleted. Set its status to inactive.');
        }
        if (catalog.isBuiltIn(call.id)) call.response.setHeader('X-Built-In-Agent', 'active');
        call.response.status(204).end();
      },
    }),
    endpoint({
      name: 'agent_health',
      method: 'GET',
      path: 'agents/{id}/health',
      summary: "Check an agent's backend",
      query: healthQuery,
      async serve(call) {
        requireManager(call.access, "check an agent's health");
        const { timeout } = call.query();
        const { agent, problem } = await findAgent(call);
        return agent
          ? checkHealth(agent, timeout, call.context.logger)
          : { status: 'misconfigured', detail: problem ?? null };
      },
    }),
    endpoint({
      name: 'test_agent',
      method: 'POST',
      path: 'agents/{id}/test',
      summary: 'Check the backend of an agent that is not yet saved',
      query: healthQuery,
      body: agentChange,
      async serve({ access, id, body, query, context }) {
        const { timeout } = query();
        const agent = await catalog.previewAgent(access, { ...(await body()), id });
        return checkHealth(agent, timeout, context.logger);
      },
    }),
    endpoint({
      name: 'try_rules',
      method: 'POST',
      path: 'rules/try',
      summary: 'Try approval rules on a sample',
      body: ruleTrial,
      serve: async ({ access, body }) => catalog.tryRules(access, await body()),
    }),
    endpoint({
      name: 'get_defaults',
      method: 'GET',
      path: 'defaults',
      summary: "Read the partition's defaults",
      serve: async (call) => tagged(call, showDefaults(await catalog.getSetting(call.access, defaultsId))),
    }),
    endpoint({
      name: 'put_defaults',
      method: 'PUT',
      path: 'defaults',
      summary: "Replace the partition's defaults",
      body: defaultsChange,
      async serve(call) {
        const { settings } = await call.body();
        const precondition = preconditionOf(call.headers, 'this set of defaults');
        // The defaults can be read before they have a row, so they always have a tag.
        const row = await catalog.saveSetting(call.access, { id: defaultsId, setting: settings }, (current) =>
          precondition(current ?? {}),
        );
        return tagged(call, showDefaults(row));
      },
    }),
  ];
}
