import type { DaemonOptions } from '@a2a-gateway/a2a-daemon';
import { isPartitionPattern } from '@a2a-gateway/gateway-core';
import type { AgentHandler } from '@a2a-gateway/handler';
import { demoAgent } from '../demo-agent.ts';
import { loadHandlers } from './handlers.ts';
import type { Variables } from './variables.ts';

type AgentsConfig = Pick<
  DaemonOptions,
  'handlers' | 'agents' | 'defaultAgentId' | 'settings' | 'sharedBackendPartitions' | 'tenants'
>;

function definedOnly(entries: [string, string | undefined][]): Record<string, string> {
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => entry[1] !== undefined));
}

/** A setting that is absent is no problem here, since an agent may bring its own. One that is wrong is. */
async function readSettings(variables: Variables, { config }: AgentHandler): Promise<Record<string, string>> {
  const { env = {}, secrets = [], schema } = config;
  const settings = definedOnly(Object.entries(env).map(([key, names]) => [key, variables.text(names)]));
  if (Object.keys(settings).length === 0) return settings;
  const { issues = [] } = await schema['~standard'].validate(settings);
  for (const { path: [step] = [], message } of issues) {
    const key = String(typeof step === 'object' ? step.key : step);
    if (settings[key] === undefined) continue;
    variables.problem(
      `${variables.nameOf(env[key] ?? [])} is not valid${secrets.includes(key) ? '.' : `: ${message}`}`,
    );
  }
  return settings;
}

export async function readAgents(variables: Variables): Promise<AgentsConfig> {
  const demo = variables.flag('GATEWAY_DEMO_AGENT') ?? true;
  const handlers = await loadHandlers(variables, { demo });
  const settings = definedOnly([
    ['agent_type', variables.choice('A2A_AI_AGENT_TYPE', [...handlers.map(({ name }) => name), 'a2a_proxy'])],
    ['module_name', variables.text('A2A_AI_AGENT_MODULE')],
    ['class_name', variables.text('A2A_AI_AGENT_CLASS')],
  ]);
  for (const handler of handlers) Object.assign(settings, await readSettings(variables, handler));
  return {
    handlers,
    settings,
    agents: demo ? [demoAgent] : [],
    defaultAgentId: variables.text('A2A_DEFAULT_AGENT_UUID'),
    tenants: variables.choice('A2A_TENANTS', ['any', 'declared']),
    sharedBackendPartitions: variables.list(
      'A2A_SHARED_BACKEND_PARTITIONS',
      'a list of partitions, such as a2a#acme,shop#*',
      isPartitionPattern,
    ),
  };
}
