import { type AgentDirectory, DaemonError, describeAgent } from '@a2a-gateway/engine';
import { type EntryPoint, HttpError, type Route } from '@a2a-gateway/gateway-core';
import type { Request, Response } from 'express';
import type { Surface } from '../../surface.ts';
import { agentRoute, agentUrl } from './agent-address.ts';
import { keySetPath } from './card-signer.ts';
import type { CardRevision, Cards } from './cards.ts';

const rootPartition = 'a2a#default';
const cacheControl = 'public, max-age=60';

/** Express's `fresh` would not do: `fetch` adds `no-cache` to a conditional request, and `fresh` then says no. */
function isUnchanged({ headers }: Request, tag: string, lastModified: string): boolean {
  const tags = headers['if-none-match'];
  if (tags !== undefined) return tags === '*' || tags.includes(tag);
  return Date.parse(headers['if-modified-since'] ?? '') >= Date.parse(lastModified);
}

async function sendCard(request: Request, response: Response, revision: CardRevision): Promise<void> {
  const forms = await revision.forms;
  const version = request.get('a2a-version') || request.query['A2A-Version'];
  const isCurrent = typeof version === 'string' && /^1(\.|$)/.test(version);
  const tag = `"${revision.digest}${isCurrent ? '' : '-0.3'}"`;
  const lastModified = revision.since.toUTCString();
  response.vary('A2A-Version').set({ ETag: `W/${tag}`, 'Last-Modified': lastModified, 'Cache-Control': cacheControl });
  if (isUnchanged(request, tag, lastModified)) response.status(304).end();
  else response.json(forms[isCurrent ? '1.0' : '0.3']);
}

function explainOutage(error: unknown): never {
  throw DaemonError.is(error, 'unavailable') ? new HttpError(503, error.message, { cause: error }) : error;
}

function publicRoute(path: string, entryPoint: string, core = true): Route {
  return { path, entryPoint, core, methods: ['GET'], auth: false };
}

/** Discovery: public cards, the keys that sign them, and the catalogue. */
export function cardSurface(agents: AgentDirectory, cards: Cards): Surface {
  const cardOf =
    (kind: 'public' | 'http'): EntryPoint =>
    async (request, response, { partition = rootPartition, publicUrl }) => {
      const agentId = String(request.params.agent_id ?? agents.defaultAgentId);
      const revision = await cards.public(partition, agentId, publicUrl, kind).catch(explainOutage);
      if (!revision) throw new HttpError(404, 'No agent is available at this address.');
      if (request.params.endpoint_id && !request.params.part_id) response.vary('Part-Id');
      await sendCard(request, response, revision);
    };

  const catalogue: EntryPoint = async (_request, response, { principal, partition, publicUrl }) => {
    if (!principal || !partition) throw new HttpError(401, 'The catalogue needs credentials and a partition.');
    const listed = await agents.list({ principal, partition }).catch(explainOutage);
    const entries = listed.map((agent) => {
      const { description, version, skills } = describeAgent(agent);
      const url = agentUrl(cards.baseUrl(publicUrl), partition, agent.id);
      const cardUrl = `${url}.well-known/agent-card.json`;
      return { id: agent.id, name: agent.name, description, version, skills, url, cardUrl };
    });
    response.set('Cache-Control', 'no-store').json({ agents: entries });
  };

  const keySet: EntryPoint = async (_request, response) => {
    if (!cards.signer) throw new HttpError(404, 'This gateway does not sign its cards.');
    response.set('Cache-Control', cacheControl).json({ keys: await cards.signer.publicKeys() });
  };

  return {
    entryPoints: {
      agent_card: cardOf('public'),
      dispatch_agent_card: cardOf('public'),
      http_agent_card: cardOf('http'),
      catalogue,
      card_keys: keySet,
    },
    routes: [
      ...['agent-card.json', 'agent.json'].flatMap((file) => [
        // `//` is one slash or two: some clients append the path to a URL that already ends in one.
        publicRoute(`${agentRoute}//.well-known/${file}`, 'agent_card'),
        ...(cards.servesRoot ? [publicRoute(`/.well-known/${file}`, 'agent_card')] : []),
      ]),
      // The Go SDK takes any URL that has a path for the card's own.
      publicRoute(agentRoute, 'agent_card'),
      publicRoute(`${agentRoute}//.well-known/agent-card-http.json`, 'http_agent_card'),
      publicRoute('/{endpoint_id}/.well-known/agent-card.json', 'dispatch_agent_card', false),
      // An app that mounts the daemon may serve a key set of its own there.
      ...(cards.signer ? [publicRoute(keySetPath, 'card_keys')] : []),
      { path: '/{endpoint_id}/{part_id}/agents', methods: ['GET'], entryPoint: 'catalogue', core: true },
    ],
  };
}
