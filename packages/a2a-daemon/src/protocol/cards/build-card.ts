import type { Agent } from '@a2a-gateway/engine';
import { describeAgent, type Skill } from '@a2a-gateway/engine';
import { AgentCard, type AgentInterface, type AgentSkill, SecurityScheme } from '@a2a-js/sdk';
import type { Version } from '../version.ts';
import { toJson } from '../wire/v1.ts';
import type * as legacy from '../wire/v03-types.ts';
import { agentPath, agentUrl } from './agent-address.ts';
import type { CardSecurity } from './card-security.ts';

/** A card as it goes on the wire. The one for 0.3 has the fields of 1.0 too, for a client that names no version. */
export type CardForms = Record<Version, object>;

export interface CardSetting {
  partition: string;
  publicUrl: string;
  grpcAddress?: string;
  security: CardSecurity;
  extended: boolean;
}

function toSkill({ examples = [], ...skill }: Skill): AgentSkill {
  return { ...skill, examples, inputModes: [], outputModes: [], securityRequirements: [] };
}

/** The SDK's translation gives a card for 0.3 alone, which a 1.0 client that sends no version could not read. */
function legacyFields(card: AgentCard, { securitySchemes, security }: CardSecurity['legacy']): Partial<legacy.Card> {
  const interfaces = card.supportedInterfaces
    .filter(({ protocolVersion }) => protocolVersion === '0.3')
    .map(({ url, protocolBinding }) => ({ url, transport: protocolBinding }));
  const inBothVersions = Object.entries(card.securitySchemes).map(([name, scheme]) => [
    name,
    { ...securitySchemes[name], ...toJson(SecurityScheme, scheme) },
  ]);
  return {
    protocolVersion: '0.3.0',
    url: interfaces[0]?.url,
    preferredTransport: interfaces[0]?.transport,
    additionalInterfaces: interfaces,
    supportsAuthenticatedExtendedCard: true,
    ...(security.length > 0 && { securitySchemes: Object.fromEntries(inBothVersions), security }),
  };
}

export function buildCard(agent: Agent, setting: CardSetting): CardForms {
  const { partition, publicUrl, grpcAddress, security, extended } = setting;
  const { skills, extendedSkills, provider, ...about } = describeAgent(agent);
  const url = agentUrl(publicUrl, partition, agent.id);
  const overHttp = (protocolVersion: Version): AgentInterface[] =>
    ['JSONRPC', 'HTTP+JSON'].map((protocolBinding) => ({ url, protocolBinding, protocolVersion, tenant: '' }));
  // A gRPC address has no path, so there the `tenant` names the agent.
  const overGrpc = grpcAddress
    ? [{ url: grpcAddress, protocolBinding: 'GRPC', protocolVersion: '1.0', tenant: agentPath(partition, agent.id) }]
    : [];
  const card: AgentCard = {
    name: agent.name.toWellFormed(),
    ...about,
    provider,
    supportedInterfaces: [...overHttp('1.0'), ...overGrpc, ...overHttp('0.3')],
    capabilities: { streaming: true, pushNotifications: true, extendedAgentCard: true, extensions: [] },
    ...security.current,
    defaultInputModes: [...agent.handler.accepts],
    defaultOutputModes: ['text/plain', 'application/json'],
    skills: (extended ? [...skills, ...extendedSkills] : skills).map(toSkill),
    signatures: [],
  };
  // Both versions require these two, which the codec leaves out when they are empty.
  const current = { name: card.name, defaultInputModes: card.defaultInputModes, ...toJson(AgentCard, card) };
  return { '1.0': current, '0.3': { ...current, ...legacyFields(card, security.legacy) } };
}
