import { createMemoryBudget, createOidcProvider } from '@a2a-gateway/gateway-core';
import { startLocalIssuer } from '@a2a-gateway/testbed/oidc/local-issuer';
import { discoverOAuthServerInfo, extractWWWAuthenticateParams } from '@modelcontextprotocol/client';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { connect, gate, openTestStore, type Replica, type Store, startReplica } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
  return store.close;
});

const ask = (message = 'Hi') => ({
  jsonrpc: '2.0',
  id: 7,
  method: 'tools/call',
  params: { name: 'ask_buyer', arguments: { message } },
});

async function send(rig: Replica, body: unknown, headers: object = {}, init: RequestInit = {}) {
  return fetch(rig.url, {
    method: body === undefined ? 'GET' : 'POST',
    body: typeof body === 'string' ? body : JSON.stringify(body),
    headers: {
      authorization: `Bearer ${await rig.token()}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      'mcp-protocol-version': '2025-11-25',
      ...headers,
    },
    ...init,
  });
}

test("bad requests get JSON-RPC's errors, and start nothing", async () => {
  const rig = await startReplica(store);
  for (const [body, headers, status, code] of [
    ['{', {}, 400, -32700],
    [null, {}, 400, -32600],
    [[ask(), ask()], {}, 400, -32600],
    [{ ...ask(), method: 'tools/approve' }, {}, 200, -32601],
    [{ ...ask(), params: { name: 5 } }, {}, 200, -32602],
    [ask(), { authorization: '' }, 401, -32000],
    [ask(), { origin: 'https://other.example' }, 403, -32000],
    [ask(), { 'content-type': 'text/plain' }, 415, -32000],
    [ask(), { 'mcp-protocol-version': '2026-07-28' }, 400, -32602],
    [undefined, {}, 405, -32000],
    [undefined, { 'last-event-id': 'nonsense' }, 400, -32600],
  ]) {
    const response = await send(rig, body, headers);
    expect([body, headers, response.status, (await response.json()).error.code]).toEqual([body, headers, status, code]);
  }
  expect([(await rig.tasks.list()).total, rig.errors]).toEqual([0, []]);
});

test('a page of a listed origin may call, and its trace reaches the handler', async () => {
  const rig = await startReplica(store, { gateway: { corsOrigins: ['https://app.example'] } });
  const traceparent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;
  expect(await (await send(rig, ask(), { origin: 'https://app.example', traceparent })).text()).toContain('Echo: Hi');
  expect(rig.handler.turns[0]?.traceparent).toBe(traceparent);
});

test("a broken stream of 2025-11-25 is resumed on any replica, by the task's caller alone", async () => {
  const rig = await startReplica(store);
  const held = gate();
  const reader = (await send(rig, ask(rig.handler.script(held, 'Done')))).body.getReader();
  const [, eventId] = /^id: (.*)\nretry: 5000\ndata: \n/.exec(Buffer.from((await reader.read()).value).toString());
  await reader.cancel();
  await expect.poll(rig.gateway.openStreams).toBe(0);

  const other = await startReplica(store, { handler: rig.handler, part: rig.part });
  const asBob = { 'last-event-id': eventId, authorization: `Bearer ${await rig.token({ subject: 'bob' })}` };
  expect(await (await send(other, undefined, asBob)).text()).toContain('was not found');
  const resumed = await send(other, undefined, { 'last-event-id': eventId });
  held.release();
  const [last] = /(?<=data: ).*(?=\n\n$)/.exec(await resumed.text());
  expect(JSON.parse(last)).toMatchObject({ id: 7, result: { structuredContent: { text: 'Done' } } });
  expect([rig.handler.turns.length, rig.errors]).toEqual([1, []]);
  // An older client would fail on the event without data.
  expect(await (await send(rig, ask(), { 'mcp-protocol-version': '2025-06-18' })).text()).toMatch(/^data: \{/);
});

test('a call gives the id before its token expires', async () => {
  const rig = await startReplica(store);
  const { call } = await connect('2026-07-28', rig, await rig.token({ expiresInSeconds: 3 }));
  expect(await call('ask_buyer', { message: rig.handler.script(gate()) })).toMatchObject({ state: 'working' });
});

test('an answer for which there is no memory is refused with its id, and can be read later', async () => {
  const memory = createMemoryBudget({ bytes: 64 * 1024 * 1024 });
  const rig = await startReplica(store, { gateway: { memory } });
  const { call } = await connect('2026-07-28', rig);
  const hold = memory.hold(rig.operator.partition, 64 * 1024 * 1024);
  const refused = await call('ask_buyer', { message: rig.handler.script('x'.repeat(200_000)) });
  expect(refused).toMatchObject({ isError: true, said: expect.stringMatching(/no memory.*get_task/) });
  hold.release();
  expect((await call('get_task', JSON.parse(/\{.*\}/.exec(refused.said)[0]))).text).toHaveLength(200_000);
});

test('the cause of an unexpected error is logged, and not sent', async () => {
  const broken = () => Promise.reject(new Error('password=hush'));
  const engine = { agents: { list: broken }, tasks: () => ({ subscribe: broken }) };
  const rig = await startReplica(store, { mcp: { engine } });
  const { client, call } = await connect('2026-07-28', rig);
  await expect(client.listTools()).rejects.toMatchObject({
    code: -32603,
    message: expect.not.stringContaining('hush'),
  });
  expect(await call('get_task', { task_id: 'a' })).toMatchObject({ isError: true, said: 'Internal server error' });
  expect(JSON.stringify(rig.errors)).toContain('hush');
});

test('with OIDC, the official client finds the issuer from a refusal, and its token works', async () => {
  const issuer = await startLocalIssuer();
  onTestFinished(issuer.close);
  const rig = await startReplica(store, {
    mcp: { oauth: { issuer: issuer.url, scopes: ['agents', 'openid'] } },
    gateway: await createOidcProvider({ issuer: issuer.url, audience: 'gateway' }),
  });
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(await send(rig, ask()));
  expect([resourceMetadataUrl?.href, scope]).toEqual([
    rig.url.replace('/a2a/', '/.well-known/oauth-protected-resource/a2a/'),
    'agents openid',
  ]);
  expect(await discoverOAuthServerInfo(rig.url, { resourceMetadataUrl })).toMatchObject({
    resourceMetadata: { resource: rig.url },
    authorizationServerMetadata: { issuer: issuer.url },
  });
  const token = await issuer.token({ sub: 'alice', aud: 'gateway', partitions: [rig.operator.partition] });
  expect(await (await connect('2026-07-28', rig, token)).call('ask_buyer', { message: 'Hi' })).toMatchObject({
    text: 'Echo: Hi',
  });

  const local = await startReplica(store);
  expect((await fetch(`${local.base}${resourceMetadataUrl?.pathname}`)).status).toBe(404);
  expect((await send(local, ask(), { authorization: '' })).headers.get('www-authenticate')).not.toContain('resource');
});
