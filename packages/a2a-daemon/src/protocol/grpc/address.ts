import { invalidField } from '../requests/fields.ts';

export interface AgentAddress {
  endpoint: string;
  part: string;
  agentId?: string;
}

/**
 * A gRPC address has no path, so the card puts the agent's path in `tenant`. It only routes: the credentials still
 * have to allow the partition. Without it, a call goes where the origin's own card leads.
 */
export function addressOf(tenant: string): AgentAddress {
  if (tenant === '') return { endpoint: 'a2a', part: 'default' };
  const [, ...pieces] = /^([^/]+)\/([^/]+)\/agents\/([^/]+)\/?$/.exec(tenant) ?? [];
  const [endpoint, part, agentId] = pieces.map(decode);
  if (endpoint && part && agentId) return { endpoint, part, agentId };
  throw invalidField('tenant', 'must be the one in the agent’s card, such as a2a/acme/agents/helper');
}

function decode(piece: string): string | undefined {
  try {
    return decodeURIComponent(piece);
  } catch {
    return undefined;
  }
}
