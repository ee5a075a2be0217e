import { AgentCard } from '@a2a-js/sdk';
import { DefaultAgentCardResolver } from '@a2a-js/sdk/client';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { DaemonError } from '../../src/store/index.ts';
import { createScriptedHandler, startTestGateway, type TestGateway } from '../support/gateway.ts';
import { saveAgent } from './save-agent.ts';

const file = '.well-known/agent-card.json';
const current = { 'A2A-Version': '1.0' };
const accepts = ['text/plain', 'image/*'];
let gateway: TestGateway;

const get = (agentId: string, headers = {}, part = 'acme') =>
  fetch(gateway.agentUrl(agentId, part) + file, { headers });
const read = async (reply: Promise<Response>) => JSON.parse(await (await reply).text());

async function another(...[daemonOptions, gatewayOptions]: Parameters<typeof startTestGateway>) {
  const other = await startTestGateway({ store: gateway.store, ...daemonOptions }, gatewayOptions);
  onTestFinished(other.close);
  return other;
}

beforeAll(async () => {
  gateway = await startTestGateway({ handlers: [createScriptedHandler({ accepts })] });
  await saveAgent(gateway.store, {
    id: 'researcher',
    name: 'Researcher',
    endpointUrl: 'http://hidden-backend.test',
    metadata: {
      description: 'Finds papers.',
      version: '2.1.0',
      provider: { organization: 'Acme', url: 'https://acme.example', key: 'hidden-key' },
      documentationUrl: 'https://acme.example/docs',
      skills: [{ id: 'search', name: 'Search', description: 'Searches.', tags: ['web'], api_key: 'hidden-key' }],
      extended_skills: ['payroll'],
      hermes_api_url: 'http://hidden-backend.test',
      hermes_api_key: 'hidden-key',
      instructions: 'hidden-prompt',
    },
  });
  await saveAgent(gateway.store, { id: 'retired', status: 'inactive' });
  await saveAgent(gateway.store, { id: 'broken', metadata: { agent_type: 'no-such-type' } });
});
afterAll(() => gateway.close());

describe('a card', () => {
  test('shows the row and the handler, and nothing else of the metadata', async () => {
    const url = gateway.agentUrl('researcher');
    const card = await read(get('researcher', current));
    expect(card).toEqual({
      name: 'Researcher',
      description: 'Finds papers.',
      version: '2.1.0',
      provider: { organization: 'Acme', url: 'https://acme.example' },
      documentationUrl: 'https://acme.example/docs',
      supportedInterfaces: [
        { url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
        { url, protocolBinding: 'HTTP+JSON', protocolVersion: '1.0' },
        { url, protocolBinding: 'JSONRPC', protocolVersion: '0.3' },
        { url, protocolBinding: 'HTTP+JSON', protocolVersion: '0.3' },
      ],
      capabilities: { streaming: true, pushNotifications: true, extendedAgentCard: true },
      securitySchemes: { bearer: { httpAuthSecurityScheme: { scheme: 'Bearer', description: expect.any(String) } } },
      securityRequirements: [{ schemes: { bearer: {} } }],
      defaultInputModes: accepts,
      defaultOutputModes: ['text/plain', 'application/json'],
      skills: [{ id: 'search', name: 'Search', description: 'Searches.', tags: ['web'] }],
    });
    expect(AgentCard.toJSON(AgentCard.fromJSON(card))).toEqual(card);
  });

  test('reads as both 0.3 and 1.0 when the client names no version', async () => {
    const card = await read(get('researcher'));
    const url = gateway.agentUrl('researcher');
    expect(card).toMatchObject({
      ...{ url, protocolVersion: '0.3.0', preferredTransport: 'JSONRPC', supportsAuthenticatedExtendedCard: true },
      additionalInterfaces: [
        { url, transport: 'JSONRPC' },
        { url, transport: 'HTTP+JSON' },
      ],
      securitySchemes: { bearer: { type: 'http', scheme: 'Bearer' } },
      security: [{ bearer: [] }],
    });
    expect(AgentCard.toJSON(AgentCard.fromJSON(card))).toEqual(await read(get('researcher', current)));
    expect(JSON.stringify(card)).not.toContain('hidden');
  });

  test('takes the version from the query too', async () => {
    const card = await read(fetch(`${gateway.agentUrl('researcher')}${file}?A2A-Version=1.0.0`));
    expect(card).toEqual(await read(get('researcher', current)));
  });

  test('is found by the official client, whatever characters the id has', async () => {
    const id = 'a/b #1?é';
    await saveAgent(gateway.store, { id });
    const card = await new DefaultAgentCardResolver().resolve(gateway.agentUrl(id));
    expect(card.supportedInterfaces[0]?.url).toBe(gateway.agentUrl(id));
    expect(card.securitySchemes.bearer?.scheme?.$case).toBe('httpAuthSecurityScheme');
  });

  test.each([
    ['capabilities', { capabilities: '["chat", "search"]' }, ['chat', 'search']],
    ['nothing', {}, ['general']],
    ['unusable skills', { capabilities: '["chat"]', metadata: { skills: [7, {}, null], version: {} } }, ['chat']],
    ['wrong shapes', { capabilities: '{', metadata: { skills: 'x', icon_url: 'javascript:1' } }, ['general']],
  ])('has complete skills when the row has %s', async (id, row, ids) => {
    await saveAgent(gateway.store, { id, ...row });
    const card = await read(get(id, current));
    const text = expect.stringMatching(/./);
    expect(card.skills).toEqual(ids.map((id) => ({ id, name: text, description: text, tags: [id] })));
    expect(card).toMatchObject({ name: id, description: text, version: '1.0.0' });
    expect(card.iconUrl).toBeUndefined();
  });

  test('lists gRPC, with the agent as its tenant, when given an address', async () => {
    const other = await another({ publicGrpcAddress: 'agents.example:50051' });
    expect((await read(fetch(other.agentUrl('researcher') + file))).supportedInterfaces).toContainEqual({
      ...{ url: 'agents.example:50051', protocolBinding: 'GRPC', protocolVersion: '1.0' },
      tenant: 'a2a/acme/agents/researcher',
    });
  });
});

describe('security schemes', () => {
  const flows = { clientCredentials: { tokenUrl: 'https://id.example/token', scopes: { call: 'Call agents' } } };
  const openIdConnectUrl = 'https://id.example/.well-known/openid-configuration';
  const cardSecuritySchemes = {
    session: { type: 'apiKey', in: 'cookie', name: 'sid', description: 'Sign in at the shop.' },
    machine: { type: 'oauth2', flows },
    sso: { type: 'openIdConnect', openIdConnectUrl },
    tls: { type: 'mutualTLS' },
  } as const;

  test("are the host's own, in both versions, and any one is enough", async () => {
    const url = (await another({ cardSecuritySchemes })).agentUrl('researcher') + file;
    const [card, both] = [await read(fetch(url, { headers: current })), await read(fetch(url))];
    expect(card.securitySchemes).toEqual({
      session: { apiKeySecurityScheme: { location: 'cookie', name: 'sid', description: 'Sign in at the shop.' } },
      machine: { oauth2SecurityScheme: { flows } },
      sso: { openIdConnectSecurityScheme: { openIdConnectUrl } },
      tls: { mtlsSecurityScheme: {} },
    });
    const names = Object.keys(cardSecuritySchemes);
    expect(card.securityRequirements).toEqual(names.map((name) => ({ schemes: { [name]: {} } })));
    expect(both).toMatchObject({
      securitySchemes: cardSecuritySchemes,
      security: names.map((name) => ({ [name]: [] })),
    });
    expect(AgentCard.toJSON(AgentCard.fromJSON(both))).toEqual(card);
  });

  test('may be none', async () => {
    const card = await read(fetch((await another({ cardSecuritySchemes: {} })).agentUrl('researcher') + file));
    expect(Object.keys(card).filter((key) => key.startsWith('security'))).toEqual([]);
  });

  test.each([
    [{ type: 'apiKey', name: 'sid' }, 'at bad.in'],
    [{ type: 'apiKey', in: 'header', name: 'X-Key', key: 'secret' }, 'Unrecognized key: "key"'],
    [{ type: 'oauth2', flows: {} }, 'Give one flow'],
    [{ type: 'cookie' }, 'at bad.type'],
  ])('%j is refused at start', async (bad, problem) => {
    await expect(another({ cardSecuritySchemes: { bad } })).rejects.toThrow(problem);
  });
});

describe('addresses', () => {
  test("the root card can be turned off, which leaves the agents' own", async () => {
    const other = await another({ rootCard: false });
    const urls = [`${other.url}/${file}`, `${other.url}/.well-known/agent.json`, other.agentUrl() + file];
    expect(await Promise.all(urls.map(async (url) => (await fetch(url)).status))).toEqual([404, 404, 200]);
  });

  test('agent-card-http.json is the card without gRPC, and so has one origin', async () => {
    const url = (await another({ publicGrpcAddress: 'agents.example:50051' })).agentUrl('researcher');
    const [whole, http] = [await read(fetch(url + file)), await read(fetch(`${url}.well-known/agent-card-http.json`))];
    const supportedInterfaces = whole.supportedInterfaces.filter((each: { url: string }) => each.url === url);
    expect([whole.supportedInterfaces.length, supportedInterfaces.length]).toEqual([5, 4]);
    expect(http).toEqual({ ...whole, supportedInterfaces });
  });

  test.each([
    ['/a2a/acme/agents/researcher/.well-known/agent.json', {}, 'researcher', 'acme'],
    ['/.well-known/agent-card.json', { 'Part-Id': 'ignored' }, undefined, 'default'],
    ['/a2a/acme/agents/researcher//.well-known/agent-card.json', {}, 'researcher', 'acme'],
    ['/a2a/acme/agents/researcher', {}, 'researcher', 'acme'],
    ['/a2a/acme/agents/researcher/', {}, 'researcher', 'acme'],
    ['/.well-known/agent.json', {}, undefined, 'default'],
    ['/a2a/.well-known/agent-card.json', { 'Part-Id': 'globex' }, undefined, 'globex'],
  ])('%s', async (path, headers, agentId, part) => {
    expect((await read(fetch(gateway.url + path, { headers }))).url).toBe(gateway.agentUrl(agentId, part));
  });

  test("SilvaEngine's needs Part-Id, and tells caches so", async () => {
    const url = `${gateway.url}/a2a/${file}`;
    expect((await fetch(url)).status).toBe(400);
    expect((await fetch(url, { headers: { 'Part-Id': 'acme' } })).headers.get('vary')).toBe('Part-Id, A2A-Version');
  });

  test('ignore an untrusted forwarded header', async () => {
    const card = await read(get('researcher', { 'X-Forwarded-Host': 'other.example', 'X-Forwarded-Proto': 'https' }));
    expect(card.url).toBe(gateway.agentUrl('researcher'));
  });

  test.each([
    ['daemon', { publicUrl: 'https://acme.example/ai/' }, {}],
    ['gateway', {}, { publicUrl: 'https://acme.example/ai' }],
  ])("come from the %s's public URL, prefix included", async (_name, daemonOptions, gatewayOptions) => {
    const other = await another(daemonOptions, gatewayOptions);
    const card = await read(fetch(other.agentUrl('researcher') + file));
    expect(card.url).toBe('https://acme.example/ai/a2a/acme/agents/researcher/');
  });

  test("an unknown, inactive, misconfigured or other tenant's agent all look the same", async () => {
    for (const reply of await Promise.all([get('nobody'), get('retired'), get('broken'), get('researcher', {}, 'x')])) {
      expect([reply.status, await reply.json()]).toEqual([404, { detail: 'No agent is available at this address.' }]);
    }
  });

  test('a database outage is a 503, not a missing agent', async () => {
    const fail = () => Promise.reject(new DaemonError('unavailable', 'The database is unavailable.'));
    const other = await another({ store: { ...gateway.store, agents: { ...gateway.store.agents, get: fail } } });
    expect((await fetch(other.agentUrl('researcher') + file)).status).toBe(503);
  });
});

test('a card is 304 until it changes', async () => {
  await saveAgent(gateway.store, { id: 'cached' });
  const { headers } = await get('cached');
  const byTag = { 'If-None-Match': `"other", ${headers.get('etag')}` };
  const byDate = { 'If-Modified-Since': headers.get('last-modified') ?? '' };
  const status = async (sent: object) => (await get('cached', sent)).status;
  expect(headers.get('cache-control')).toBe('public, max-age=60');
  expect([await status(byTag), await status(byDate)]).toEqual([304, 304]);
  expect(await status({ ...byTag, ...current })).toBe(200);
  expect(await status({ 'If-None-Match': '"other"', ...byDate })).toBe(200);

  await saveAgent(gateway.store, { id: 'cached', name: 'Renamed' });
  await expect.poll(() => status(byTag), { timeout: 5_000 }).toBe(200);
  expect(await status(byDate)).toBe(200);
});

describe('the catalogue', () => {
  const list = async (grant: object, part = 'shop') =>
    fetch(`${gateway.url}/a2a/${part}/agents`, {
      headers: { authorization: `Bearer ${await gateway.token({ partitions: ['a2a#shop'], ...grant })}` },
    });
  const ids = async (grant: object) => (await read(list(grant))).agents.map(({ id }: { id: string }) => id);

  test('lists the active agents that the token may call', async () => {
    const metadata = { description: 'Quotes.', hermes_api_key: 'hidden' };
    await saveAgent(gateway.store, { id: 'quotes', name: 'Quotes', metadata }, 'a2a#shop');
    await saveAgent(gateway.store, { id: 'old', status: 'inactive' }, 'a2a#shop');
    const url = gateway.agentUrl('quotes', 'shop');
    expect(await ids({})).toEqual(['a2a-hermes-agent', 'quotes']);
    expect(await ids({ role: 'approver' })).toEqual([]);
    expect((await read(list({ agents: ['quotes'] }))).agents).toEqual([
      {
        ...{ id: 'quotes', name: 'Quotes', description: 'Quotes.', version: '1.0.0', url, cardUrl: url + file },
        skills: [{ id: 'general', name: 'Quotes', description: 'Quotes.', tags: ['general'] }],
      },
    ]);
  });

  test('needs a token for the partition', async () => {
    expect((await fetch(`${gateway.url}/a2a/shop/agents`)).status).toBe(401);
    expect((await list({}, 'acme')).status).toBe(403);
  });
});
