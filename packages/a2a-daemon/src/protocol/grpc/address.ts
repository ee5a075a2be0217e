import type { Admit } from '@a2a-gateway/gateway-core';
import type { Metadata } from '@grpc/grpc-js';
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

/** Who is calling. A peer is `address:port`, with an IPv6 address in brackets or not. */
export function admissionOf(metadata: Metadata | undefined, peer: string): Parameters<Admit>[0] {
  const entries = Object.entries(metadata?.getMap() ?? {}).map(([name, value]) => [name, String(value)]);
  return {
    request: { headers: Object.fromEntries(entries) },
    address: peer.replace(/:\d+$/, '').replace(/^\[|\]$/g, ''),
  };
}

function decode(piece: string): string | undefined {
  try {
    return decodeURIComponent(piece);
  } catch {
    return undefined;
  }
}
