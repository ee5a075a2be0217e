import { createLocalProvider } from '@a2a-gateway/gateway-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { Store } from '../../src/index.ts';
import { secret, startTestGateway, type TestGateway } from '../support/gateway.ts';

async function start(store?: Store): Promise<TestGateway> {
  const { authenticate } = await createLocalProvider({ secret });
  const started: TestGateway = await startTestGateway(store && { store }, {
    authenticate: [(request) => started.daemon.authenticate(request), authenticate],
  });
  return started;
}

let rig: TestGateway;
let maker: string;
let admin: string;
beforeAll(async () => {
  rig = await start();
  maker = await rig.token({ subject: 'dana', role: 'operator' });
  admin = await rig.token({ subject: 'root', role: 'admin' });
});
afterAll(() => rig.close());

const request = (token: string, path: string, init: RequestInit = {}, at = rig) =>
  fetch(`${at.url}/a2a/acme/${path}`, { ...init, headers: { authorization: `Bearer ${token}` } });
async function api(token: string, route: string, body?: object, at = rig) {
  const [method, path] = route.split(' ');
  const response = await request(token, `api/${path}`, { method, body: body && JSON.stringify(body) }, at);
  return { status: response.status, ...{ body: await response.json() } };
}
const makeKey = async (more = {}) => (await api(maker, 'POST keys', { name: 'billing', ...more })).body;
const rotate = (id: string, body = {}, token = maker) => api(token, `POST keys/${id}/rotate`, body);
const statusWith = async (key: string, at = rig) => (await api(key, 'GET tasks', undefined, at)).status;
async function send(token: string, agent = 'a2a-hermes-agent') {
  const message = { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text: 'Hello' }] };
  const reply = await request(token, `agents/${agent}/message:send`, {
    method: 'POST',
    body: JSON.stringify({ message }),
  });
  return (await reply.json()).task.id;
}

test("the new secret sees the old one's tasks, at once on every replica, and both work for a day", async () => {
  const other = await start(rig.store);
  onTestFinished(() => other.close());
  const { id, key, subject, expiresAt } = await makeKey({ expiresInSeconds: 30 * 86_400, mayApprove: false });
  const taskId = await send(key);
  expect(await statusWith(key, other)).toBe(200);
  const { body: rotated } = await rotate(id);
  expect((await api(rotated.key, `GET tasks/${taskId}`, undefined, other)).status).toBe(200);
  expect(rotated).toMatchObject({ id, subject, expiresAt, mayApprove: false });
  expect(Math.round((Date.parse(rotated.overlapEndsAt) - Date.now()) / 3_600_000)).toBe(24);
  expect(await statusWith(key)).toBe(200);

  const { body: again } = await rotate(id);
  expect([await statusWith(key), await statusWith(rotated.key), await statusWith(again.key)]).toEqual([401, 200, 200]);
  const { body: audit } = await api(maker, `GET audit?target=${id}`);
  expect(audit.records.map(({ action }) => action)).toEqual(['key.rotated', 'key.rotated', 'key.created']);
  await api(maker, `DELETE keys/${id}`);
  expect([await statusWith(rotated.key), await statusWith(again.key)]).toEqual([401, 401]);
});

test("the old secret's streams end with the overlap, and the new one's go on", async () => {
  const { id, key } = await makeKey();
  const old = await request(key, 'api/events');
  const { body: rotated } = await rotate(id, { overlapSeconds: 0.3 });
  const feed = (await request(rotated.key, 'api/events')).body.pipeThrough(new TextDecoderStream());
  await old.text();
  expect([old.status, await statusWith(key)]).toEqual([200, 401]);
  const taskId = await send(rotated.key);
  let heard = '';
  for await (const text of feed) {
    heard += text;
    if (heard.includes(taskId)) break;
  }
  expect(heard).toContain(taskId);
});

test('only its maker or an admin rotates a key, which then counts as both', async () => {
  const { id, key } = await makeKey({ role: 'operator' });
  for (const token of [
    key,
    await rig.token({ subject: 'eve', role: 'operator' }),
    await rig.token({ subject: 'dana' }),
  ])
    expect((await rotate(id, {}, token)).status).toBe(403);
  await rotate(id, {}, admin);
  const { body: rotated } = await rotate(id);
  await api(maker, 'PUT agents/ruled', { metadata: { approval_rules: [] } });
  async function approve(sender: string, approver: string) {
    const taskId = await send(sender, 'ruled');
    const { body: task } = await api(admin, `GET tasks/${taskId}`);
    return (await api(approver, `POST tasks/${taskId}/approve`, { approvalId: task.approval.id })).status;
  }
  for (const person of [maker, admin])
    expect([await approve(person, rotated.key), await approve(rotated.key, person)]).toEqual([403, 403]);
  expect(await approve(await rig.token(), rotated.key)).toBe(200);
});

test('whoever is told of a new secret has one that works, when several rotate at once', async () => {
  const { id } = await makeKey();
  const replies = await Promise.all([rotate(id), rotate(id)]);
  const given = replies.filter(({ status }) => status === 200);
  expect(given).not.toHaveLength(0);
  for (const { body } of given) expect(await statusWith(body.key)).toBe(200);
});

test('rotating brings back no revoked key, and no expired secret', async () => {
  const revoked = await makeKey();
  await api(maker, `DELETE keys/${revoked.id}`);
  expect(JSON.stringify((await rotate(revoked.id)).body)).toContain('is revoked');
  expect((await rotate('000000000000')).status).toBe(404);

  const { id, key } = await makeKey({ expiresInSeconds: 0.001 });
  await expect.poll(() => statusWith(key)).toBe(401);
  expect(JSON.stringify((await rotate(id)).body)).toContain('new lifetime');
  const { body: renewed } = await rotate(id, { expiresInSeconds: 60 });
  expect([await statusWith(key), await statusWith(renewed.key)]).toEqual([401, 200]);
});
