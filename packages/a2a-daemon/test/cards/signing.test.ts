import { createPublicKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { type AgentCard, verifyAgentCardSignature } from '@a2a-js/sdk';
import { DefaultAgentCardResolver } from '@a2a-js/sdk/client';
import { type FlattenedJWS, flattenedVerify } from 'jose';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { createDaemon, type Store } from '../../src/index.ts';
import { call } from '../push/call.ts';
import { startTestGateway, type TestGateway } from '../support/gateway.ts';
import { openTestStore } from '../support/stores.ts';
import { saveAgent } from './save-agent.ts';

const publicUrl = 'https://agents.example/ai';
const newKey = () => generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey;
const pem = (key: KeyObject) => String(key.export({ type: 'pkcs8', format: 'pem' }));
let store: Store;

beforeAll(async () => {
  // The SDK's verifier prints each signature that does not match.
  vi.spyOn(console, 'debug').mockImplementation(() => {});
  store = await openTestStore();
  await saveAgent(store, { id: 'signed', name: 'Søk 🔎', metadata: { extended_skills: ['payroll'] } });
});
afterAll(() => store.close());

async function start(cardSigningKey?: string | KeyObject, previousCardSigningKey?: string) {
  const gateway = await startTestGateway({ store, cardSigningKey, previousCardSigningKey, publicUrl: () => publicUrl });
  onTestFinished(gateway.close);
  return gateway;
}

const getCard = (gateway: TestGateway, headers = {}) =>
  fetch(`${gateway.agentUrl('signed')}.well-known/agent-card.json`, { headers });
const readCard = async (gateway: TestGateway, headers = {}) =>
  JSON.parse(await (await getCard(gateway, headers)).text());
const readKeys = async ({ url }: TestGateway) =>
  JSON.parse(await (await fetch(`${url}/.well-known/jwks.json`)).text()).keys;

const verifierOf = (gateway: TestGateway) =>
  verifyAgentCardSignature(async (kid, jku) => {
    expect(jku).toBe(`${publicUrl}/.well-known/jwks.json`);
    return (await readKeys(gateway)).find((key: { kid: string }) => key.kid === kid);
  });

test.each([
  ['ES256', () => newKey()],
  ['ES256', () => `\uFEFF${pem(newKey()).replaceAll('\n', '\r\n')}`],
  ['ES384', () => pem(generateKeyPairSync('ec', { namedCurve: 'P-384' }).privateKey).replaceAll('\n', '\\n')],
  ['EdDSA', () => pem(generateKeyPairSync('ed25519').privateKey)],
  ['RS256', () => pem(generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey)],
])('the official verifier accepts an %s card in every form (%#)', async (alg, makeKey) => {
  const gateway = await start(makeKey());
  const verify = verifierOf(gateway);
  await verify(await readCard(gateway));
  await verify(await readCard(gateway, { 'A2A-Version': '1.0' }));
  await verify(await new DefaultAgentCardResolver().resolve(gateway.agentUrl('signed')));
  const [key] = await readKeys(gateway);
  expect(key).toMatchObject({ alg, use: 'sig' });
  expect(key).not.toHaveProperty('d');
});

test.each([{}, { 'A2A-Version': '1.0' }])(
  'a signature holds by plain RFC 8785, for the card sent to %j',
  async (headers) => {
    const key = newKey();
    const { signatures, ...card } = await readCard(await start(key), headers);
    // Enough of the RFC for a card, which has no numbers and no numeric keys.
    const sorted = (_name: string, value: object) =>
      value.constructor === Object
        ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
        : value;
    const verify = (shown: object) => {
      const payload = Buffer.from(JSON.stringify(shown, sorted)).toString('base64url');
      return Promise.any(
        signatures.map((jws: FlattenedJWS) => flattenedVerify({ ...jws, payload }, createPublicKey(key))),
      );
    };
    await verify(card);
    await expect(verify({ ...card, securityRequirements: [{ schemes: { other: {} } }] })).rejects.toThrow(
      AggregateError,
    );
  },
);

test.each([
  { name: 'Other' },
  { supportedInterfaces: [{ url: 'https://other.example/', protocolBinding: 'JSONRPC', protocolVersion: '1.0' }] },
  { securitySchemes: { bearer: { httpAuthSecurityScheme: { scheme: 'Basic' } } } },
])('a card altered with %j fails', async (change) => {
  const gateway = await start(newKey());
  const altered: AgentCard = { ...(await readCard(gateway)), ...change };
  await expect(verifierOf(gateway)(altered)).rejects.toThrow('No valid signatures');
});

test('a revision is signed once, and its ETag holds on other replicas until the key changes', async () => {
  const key = newKey();
  const [first, second, rotated] = [await start(key), await start(pem(key)), await start(newKey())];
  expect(await readCard(first)).toEqual(await readCard(first));
  const known = { 'If-None-Match': (await getCard(first)).headers.get('etag') };
  expect((await getCard(second, known)).status).toBe(304);
  expect((await getCard(rotated, known)).status).toBe(200);
});

test("a signed card never takes its URLs from the request's host", async () => {
  expect((await readCard(await start(newKey()))).url).toBe(`${publicUrl}/a2a/acme/agents/signed/`);
  expect(() => createDaemon({ store, handlers: [], cardSigningKey: newKey() })).toThrow('need the public URL');
});

test('without a key there are no signatures and no key set', async () => {
  const gateway = await start();
  expect(await readCard(gateway)).not.toHaveProperty('signatures');
  expect((await fetch(`${gateway.url}/.well-known/jwks.json`)).status).toBe(404);
});

test.each([
  ['text', () => 'not a key'],
  ['a public key', () => createPublicKey(newKey())],
  ['a short RSA key', () => generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey],
])('%s is refused at start', (_name, makeKey) => {
  expect(() => createDaemon({ store, handlers: [], publicUrl, cardSigningKey: makeKey() })).toThrow('openssl genpkey');
});

test.each(['GetExtendedAgentCard', 'agent/getAuthenticatedExtendedCard'])(
  '%s adds the extended skills, and is signed too',
  async (method) => {
    const gateway = await start(newKey());
    const { result } = await call(gateway, method, {}, { agentId: 'signed' });
    expect(result.skills).toMatchObject([{ id: 'general' }, { id: 'payroll' }]);
    await verifierOf(gateway)(result);
    expect((await readCard(gateway)).skills).toMatchObject([{ id: 'general' }]);
  },
);

test('during a rotation, a verifier that knows either key accepts the card', async () => {
  const [previous, next] = [newKey(), newKey()];
  const [before, during, after] = [await start(previous), await start(next, pem(previous)), await start(next)];
  expect(await readKeys(during)).toEqual([...(await readKeys(after)), ...(await readKeys(before))]);
  for (const knower of [before, after]) {
    await verifierOf(knower)(await readCard(during));
    await verifierOf(during)(await readCard(knower));
  }
  await expect(verifierOf(after)(await readCard(before))).rejects.toThrow();
});
