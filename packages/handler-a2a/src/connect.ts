import { HandlerError } from '@a2a-gateway/handler';
import type { AgentInterface } from '@a2a-js/sdk';
import {
  type Client,
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client';
import { z } from 'zod';
import type { A2AConfig } from './config.ts';
import { createGuardedFetch, type Origin, rethrowUnsent } from './guarded-fetch.ts';

/** A client for one remote agent. */
export interface Connection {
  client: Client;
  streams: boolean;
}

const legacyCompat = { enabled: true };
const bindings = ['JSONRPC', 'HTTP+JSON'];
const cardSchema = z.object({
  supportedInterfaces: z.array(z.object({ url: z.string(), protocolBinding: z.string() })),
});

/** Reads the agent's card, and builds a client for one of its interfaces. */
export async function connect(config: A2AConfig, signal: AbortSignal, origin: Origin): Promise<Connection> {
  const fetchImpl = createGuardedFetch(config, origin);
  const cardResolver = new DefaultAgentCardResolver({
    legacyCompat,
    fetchImpl: (url, init) => fetchImpl(url, { ...init, signal }),
  });
  const noCard = new HandlerError('There is no agent card at a2a_remote_url. Check that setting.');
  const cardUrl = cardUrlOf(config.a2a_remote_url);
  const card = await cardResolver.resolve(cardUrl, cardUrl).catch((error: unknown) => {
    return rethrowUnsent(HandlerError.is(error) ? error : noCard);
  });
  if (!cardSchema.safeParse(card).success) throw noCard;

  const factory = new ClientFactory({
    cardResolver: { resolve: async () => card },
    transports: [
      new JsonRpcTransportFactory({ fetchImpl, legacyCompat }),
      new RestTransportFactory({ fetchImpl, legacyCompat }),
    ],
  });
  const supportedInterfaces = trustedInterfaces(card.supportedInterfaces, config);
  const client = await factory.createFromAgentCard({ ...card, supportedInterfaces });
  return { client, streams: card.capabilities?.streaming === true };
}

function cardUrlOf(address: string): string {
  const url = new URL(address);
  if (!url.pathname.endsWith('.json')) url.pathname = `${url.pathname.replace(/\/$/, '')}/.well-known/agent-card.json`;
  return url.href;
}

/** A card is unverified input, so it may choose a path but not where the token and the prompts go. */
function trustedInterfaces(offered: AgentInterface[], config: A2AConfig): AgentInterface[] {
  const spoken = offered.filter(({ protocolBinding }) => bindings.includes(protocolBinding.toUpperCase()));
  if (spoken.length === 0) throw new HandlerError("The remote agent's card offers neither JSON-RPC nor HTTP+JSON.");

  const { origin } = new URL(config.a2a_remote_origin ?? config.a2a_remote_url);
  const trusted = spoken.flatMap((offer) => {
    const url = URL.parse(offer.url, config.a2a_remote_url);
    if (!url?.protocol.startsWith('http') || (url.origin !== origin && !config.a2a_remote_origin)) return [];
    return { ...offer, url: origin + url.pathname + url.search };
  });
  if (trusted.length > 0) return trusted;
  throw new HandlerError(
    "The remote agent's card points to another origin than a2a_remote_url. Correct the card, or set a2a_remote_origin.",
  );
}
