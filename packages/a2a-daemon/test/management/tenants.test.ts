import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Rig, refusal, startRig } from './rig.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig({ timing: { tenantCheckMs: 20 } });
});
afterAll(() => rig.close());

const route = (partition: string, action = '') => `tenants/${encodeURIComponent(partition)}${action}`;

test("a suspended tenant's tokens, keys, feeds and cards stop, and come back", async () => {
  const { admin, operator, alice, part, partition } = rig.tenant();
  const key = rig.client(part, (await operator.api('POST', 'keys', { name: 'billing' })).body.key);
  const feeds = [await alice.stream('events'), await key.stream('events')];
  const card = async () => (await fetch(`${rig.agentUrl(undefined, part)}.well-known/agent-card.json`)).status;
  const query = { query: '{ ping }' };

  expect((await admin.api('POST', route(partition, '/suspend'))).body).toMatchObject({
    partition,
    status: 'suspended',
  });
  await Promise.all(feeds.map(({ ended }) => ended));
  for (const client of [alice, key, operator]) {
    const replies = await Promise.all([
      client.api('GET', 'tasks'),
      client.api('GET', 'events'),
      client.json('GET', `/a2a/${part}/agents`),
      client.json('POST', `/a2a/${part}/agents/a2a-hermes-agent`, {}),
      client.json('POST', '/a2a/a2a_core_graphql', query, { 'part-id': part }),
    ]);
    for (const reply of replies) expect(reply).toMatchObject(refusal(403, `The tenant ${partition} is suspended`));
  }
  expect(await card()).toBe(404);
  expect((await admin.get('keys')).keys).toHaveLength(1);
  expect(await operator.api('POST', route(partition, '/resume'))).toEqual(refusal(403, 'Only an admin'));

  await admin.api('POST', route(partition, '/resume'));
  await key.send('Hello');
  expect(await card()).toBe(200);
});

test('the routes name their tenant, and refuse a bad or unknown name', async () => {
  const [{ admin, operator }, other] = [rig.tenant(), rig.tenant('ünï/code?')];
  expect(await operator.api('GET', 'tenants')).toEqual(refusal(403, 'Only an admin'));
  expect(await admin.api('PUT', route('acme'))).toEqual(refusal(400, '{endpoint}#{part}'));
  expect(await admin.api('PUT', route('a2a#*'))).toEqual(refusal(400, 'part id'));
  expect(await admin.api('PUT', route('#tenants'))).toEqual(refusal(400, 'endpoint id'));
  expect(await admin.api('POST', route('a2a#acmee', '/suspend'))).toEqual(refusal(404, 'no tenant a2a#acmee'));

  const declared = (await admin.api('PUT', route(other.partition))).body;
  expect(declared).toMatchObject({ partition: other.partition, status: 'active', declared: true, updatedBy: 'root' });
  expect((await admin.api('PUT', route(other.partition))).body).toEqual(declared);
  expect(await admin.get('tenants')).toEqual({ tenants: expect.arrayContaining([declared]), onlyDeclared: false });
  expect(await admin.api('POST', route(other.partition, '/resume?copied=all'))).toEqual(refusal(400, 'copied'));
});

test('a tenant is exported, deleted and imported over HTTP', async () => {
  const { admin, alice, partition } = rig.tenant();
  const id = await alice.send('Hello');
  const transfer = async (action: string, passphrase?: string, body?: string) => {
    const headers = { 'content-type': 'application/x-ndjson', ...(passphrase && { 'x-passphrase': passphrase }) };
    const response = await admin.raw('POST', route(partition, action), { headers, body });
    return { status: response.status, type: response.headers.get('content-type'), text: await response.text() };
  };
  const refused = (status: number, text: string) => ({ status, text: expect.stringContaining(text) });
  const passphrase = encodeURIComponent('ein schönes Paßwort');
  expect(await transfer('/export', passphrase)).toMatchObject(refused(409, 'Suspend it first'));
  await admin.api('POST', route(partition, '/suspend'));
  for (const bad of [undefined, '100% not encoded'])
    expect(await transfer('/export', bad)).toMatchObject(refused(400, 'X-Passphrase'));
  const { type, text } = await transfer('/export', passphrase);
  expect(type).toContain('application/x-ndjson');

  expect(await admin.api('DELETE', route(partition))).toEqual(refusal(400, 'confirm'));
  const remove = async () =>
    (await admin.api('DELETE', route(partition, `?confirm=${encodeURIComponent(partition)}`))).body;
  await expect.poll(remove).toMatchObject({ status: 'deleted' });
  expect(await alice.api('GET', 'tasks')).toEqual(refusal(403, 'was deleted'));
  await admin.api('PUT', route(partition));
  // The refusal comes while most of the body is still on its way.
  expect(await transfer('/import', passphrase, 'junk\n'.repeat(1e6))).toMatchObject(refused(400, 'no export'));
  expect(await transfer('/import', passphrase, text)).toMatchObject({ status: 200 });
  await admin.api('POST', route(partition, '/resume'));
  expect(await alice.get(`tasks/${id}`)).toMatchObject({ status: 'completed' });
});
