import type { Agent } from '@a2a-gateway/engine';
import { agentPath, agentUrl } from './agent-address.ts';
import { type AgentDescription, describeAgent } from './describe-agent.ts';

export interface CardSignature {
  protected: string;
  signature: string;
}

/** An A2A 1.0 card, as it goes on the wire. */
export interface Card extends Omit<AgentDescription, 'extendedSkills'> {
  name: string;
  supportedInterfaces: { url: string; protocolBinding: string; protocolVersion: string; tenant?: string }[];
  capabilities: { streaming: boolean; pushNotifications: boolean; extendedAgentCard: boolean };
  securitySchemes: Record<string, object>;
  securityRequirements: object[];
  defaultInputModes: readonly string[];
  defaultOutputModes: readonly string[];
  signatures?: CardSignature[];
}

export interface CardSetting {
  partition: string;
  publicUrl: string;
  grpcAddress?: string;
  extended: boolean;
}

const bearer = { scheme: 'Bearer', description: 'A token or an API key for this partition.' };

export function buildCard(agent: Agent, { partition, publicUrl, grpcAddress, extended }: CardSetting): Card {
  const { skills, extendedSkills, ...about } = describeAgent(agent);
  const url = agentUrl(publicUrl, partition, agent.id);
  const overHttp = (protocolVersion: string): Card['supportedInterfaces'] =>
    ['JSONRPC', 'HTTP+JSON'].map((protocolBinding) => ({ url, protocolBinding, protocolVersion }));
  // A gRPC address has no path, so there the `tenant` names the agent.
  const overGrpc = grpcAddress
    ? [{ url: grpcAddress, protocolBinding: 'GRPC', protocolVersion: '1.0', tenant: agentPath(partition, agent.id) }]
    : [];
  return {
    name: agent.name,
    ...about,
    supportedInterfaces: [...overHttp('1.0'), ...overGrpc, ...overHttp('0.3')],
    capabilities: { streaming: true, pushNotifications: true, extendedAgentCard: true },
    securitySchemes: { bearer: { httpAuthSecurityScheme: bearer } },
    securityRequirements: [{ schemes: { bearer: {} } }],
    defaultInputModes: agent.handler.accepts,
    defaultOutputModes: ['text/plain', 'application/json'],
    skills: extended ? [...skills, ...extendedSkills] : skills,
  };
}

/** Adds the fields of 0.3 beside those of 1.0, for a client that has not said which it speaks. */
export function withLegacyFields(card: Card): object {
  const interfaces = card.supportedInterfaces
    .filter(({ protocolVersion }) => protocolVersion === '0.3')
    .map(({ url, protocolBinding }) => ({ url, transport: protocolBinding }));
  return {
    ...card,
    protocolVersion: '0.3.0',
    url: interfaces[0]?.url,
    preferredTransport: interfaces[0]?.transport,
    additionalInterfaces: interfaces,
    supportsAuthenticatedExtendedCard: true,
    securitySchemes: { bearer: { type: 'http', ...bearer, ...card.securitySchemes.bearer } },
    security: [{ bearer: [] }],
  };
}
