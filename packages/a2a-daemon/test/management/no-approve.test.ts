import { hash } from 'node:crypto';
import { createLocalProvider, createRouter, type Principal } from '@a2a-gateway/gateway-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { secret, startTestGateway, type TestGateway } from '../support/gateway.ts';

const partition = 'a2a#acme';
const operator: Principal = { subject: 'dana', role: 'operator', partitions: [partition] };
let rig: TestGateway;
beforeAll(async () => {
  const { authenticate } = await createLocalProvider({ secret });
  rig = await startTestGateway({}, { authenticate: [(request) => rig.daemon.authenticate(request), authenticate] });
});
afterAll(() => rig.close());

async function post(token: string, path: string, body: object) {
  const headers = { authorization: `Bearer ${token}`, 'part-id': 'acme' };
  const response = await fetch(rig.url + path, { method: 'POST', headers, body: JSON.stringify(body) });
  return { status: response.status, body: await response.json() };
}

const agent = '/a2a/acme/agents/a2a-hermes-agent';
const rpc = (token: string, path: string, method: string, params: object) =>
  post(token, path, { jsonrpc: '2.0', id: 1, method, params });
const message = (part: object, ids: object = {}) => ({
  message: { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [part], ...ids },
});
const makeKey = async () => {
  const body = { name: 'model', role: 'operator', mayApprove: false };
  return (await post(await rig.token(operator), '/a2a/acme/api/keys', body)).body;
};

describe.each([
  ['key', async () => (await makeKey()).key],
  ['token', () => rig.token({ role: 'admin', mayApprove: false })],
])('a %s that may not approve', (_kind, make) => {
  test('is refused on every route that approves, and can deny', async () => {
    const token = await make();
    const tasks = rig.daemon.tasks({ partition, principal: operator });
    const prompt = message({ text: rig.handler.script({ approval: 'rm a' }) });
    const { id: taskId, contextId } = (await rpc(token, agent, 'SendMessage', prompt)).body.result.task;
    const id = (await tasks.get(taskId)).pause?.id;
    const silvaEngine = { operation: 'approval_response', task_id: taskId, approval_id: id, approved: true };
    const replies = await Promise.all([
      rpc(token, agent, 'SendMessage', message({ text: 'yes' }, { taskId })),
      rpc(token, agent, 'SendMessage', message({ text: 'approve' }, { contextId })),
      rpc(token, agent, 'SendMessage', message({ text: `approve ${id}` })),
      post(token, `${agent}/message:send`, message({ data: { approval: { id, approved: true } } }, { taskId })),
      rpc(token, '/a2a/a2a', 'message/send', { message: { parts: [{ text: 'x' }] }, metadata: silvaEngine }),
      post(token, `/a2a/acme/api/tasks/${taskId}/approve`, { approvalId: id }),
    ]);
    for (const { body } of replies) expect(JSON.stringify(body)).toContain('may never approve');
    expect(await tasks.get(taskId)).toMatchObject({ status: 'input-required', decisions: [] });

    await post(token, `/a2a/acme/api/tasks/${taskId}/deny`, { approvalId: id });
    expect(await tasks.wait(taskId)).toMatchObject({ answer: '[denied]' });
  });

  test('is a plain caller, whatever role it named', async () => {
    const token = await make();
    const me = await fetch(`${rig.url}/me?resolved`, { headers: { authorization: `Bearer ${token}` } });
    expect(await me.json()).toMatchObject({ role: 'caller', mayApprove: false });
    expect(await post(token, '/a2a/acme/api/keys', { name: 'stronger' })).toMatchObject({ status: 403 });
    expect(await post(token, '/a2a/other/api/tasks/any/cancel', {})).toMatchObject({ status: 403 });
  });
});

test('the first release, which knows no such rule, can accept neither', async () => {
  const { id, key, ...shown } = await makeKey();
  expect(shown).toMatchObject({ role: 'caller', mayApprove: false });
  // It compares the stored text with the key's hash, and needs one of these two claims.
  expect((await rig.store.keys.get(partition, id))?.hash).not.toBe(hash('sha256', key));
  const [, claims] = (await rig.token({ mayApprove: false })).split('.');
  const { sub, username } = JSON.parse(Buffer.from(claims, 'base64url').toString());
  expect([sub, username]).toEqual([undefined, undefined]);
});

test("the rule holds for a host's own principal, in the router and in the engine", async () => {
  const principal: Principal = { ...operator, role: 'admin', mayApprove: false };
  const { admit } = createRouter({ modules: [], authenticate: async () => principal });
  expect((await admit({ request: { headers: {} } })).principal?.role).toBe('caller');

  const others = await rig.daemon.tasks({ partition, principal: { ...operator, subject: 'bob' } }).send({ text: 'Hi' });
  const tasks = rig.daemon.tasks({ partition, principal });
  await expect(tasks.get(others.id)).rejects.toMatchObject({ code: 'task-not-found' });
  await expect(rig.daemon.engine.keys.list({ partition, principal })).rejects.toMatchObject({ code: 'forbidden' });
  // As a prompt, a remote agent would take it for a decision.
  await expect(tasks.send({ text: 'approve', newTaskId: 'own' })).rejects.toMatchObject({ code: 'forbidden' });
  expect(await tasks.wait((await tasks.send({ text: 'yes' })).id)).toMatchObject({ answer: 'Echo: yes' });
});
