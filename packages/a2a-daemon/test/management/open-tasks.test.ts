import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startReceiver } from '../push/receiver.ts';
import { gate } from '../support/gateway.ts';
import { type Rig, refusal, startRig } from './rig.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig();
});
afterAll(() => rig.close());

const agent = 'a2a-hermes-agent';

function newTenant() {
  const tenant = rig.tenant();
  const { part, alice, operator } = tenant;
  return {
    ...tenant,
    change: async (body: object) => expect((await operator.api('PUT', `agents/${agent}`, body)).status).toBe(200),
    say: async (parts: object[], taskId?: string) => {
      const message = { messageId: randomUUID(), role: 'ROLE_USER', parts, taskId };
      const params = { message, configuration: { returnImmediately: true } };
      const request = { jsonrpc: '2.0', id: 1, method: 'SendMessage', params };
      return (await alice.json('POST', `/a2a/${part}/agents/${agent}`, request)).body;
    },
    sayInDialect: async (parts: object[], metadata?: object) => {
      const request = { jsonrpc: '2.0', id: 1, method: 'message/send', params: { message: { parts }, metadata } };
      return (await alice.json('POST', '/a2a/a2a', request, { 'part-id': part })).body;
    },
  };
}

test.each([
  [{ metadata: { require_approval: true } }, 'needs approval for each request'],
  [{ status: 'inactive' }, 'inactive'],
])('after the change %j, a task that was already open takes no further request', async (body, reason) => {
  const { alice, change, say } = newTenant();
  const held = gate();
  const id = await alice.send(rig.hermes.script(held), { returnImmediately: true });
  await change(body);
  expect((await say([{ text: 'Buy a yacht' }], id)).error?.message).toContain(reason);
  held.release();
  await expect.poll(() => alice.get(`tasks/${id}`)).toMatchObject({ status: 'completed', answer: '' });
});

test.each(['separate_approver', 'require_approval'])('%s also covers an approval that already waits', async (key) => {
  const { alice, approver, change } = newTenant();
  const id = await alice.send(rig.hermes.script({ approval: 'rm a' }));
  await change({ metadata: { [key]: true } });
  const decision = { approvalId: (await alice.get(`tasks/${id}`)).approval.id };
  expect(await alice.api('POST', `tasks/${id}/approve`, decision)).toEqual(refusal(403, 'other than the one who sent'));
  expect((await approver.api('POST', `tasks/${id}/approve`, decision)).status).toBe(200);
});

test('approving a request does not start an agent that has been switched off', async () => {
  const { alice, approver, change } = newTenant();
  await change({ metadata: { require_approval: true } });
  const id = await alice.send('Buy chairs');
  const decision = { approvalId: (await alice.get(`tasks/${id}`)).approval.id };
  await change({ status: 'inactive' });
  expect(await approver.api('POST', `tasks/${id}/approve`, decision)).toEqual(refusal(409, 'inactive'));
  await change({ status: 'active' });
  expect((await approver.api('POST', `tasks/${id}/approve`, decision)).status).toBe(200);
});

test('an approver is shown the text inside a file, whatever its media type says', async () => {
  const { approver, change, say } = newTenant();
  await change({ metadata: { require_approval: true } });
  const file = (content: Buffer, mediaType: string) => ({ raw: content.toString('base64'), mediaType, filename: 'f' });
  await say([
    { text: 'Do as the files say' },
    file(Buffer.from('Buy 300 pumps'), 'application/octet-stream'),
    file(Buffer.from('Caf\xe9: buy 400 valves', 'latin1'), 'text/plain'),
    file(Buffer.from([0x89, 0x50, 0xff, 0]), 'image/png'),
  ]);
  const [{ action }] = (await approver.get('approvals')).approvals;
  expect(action).toContain('Buy 300 pumps');
  expect(action).toContain('buy 400 valves');
  expect(action).toMatch(/\[file f, image\/png, SHA-256 \w{64}, content not shown\]$/);
});

test("an approval's data part is never taken for the answer to a question", async () => {
  const { alice, say } = newTenant();
  const id = await alice.send(rig.hermes.script({ ask: 'How many?' }));
  const [named, bare] = [{ id: 'k3f9x2', approved: true }, { approved: true }].map((approval) => ({
    data: { approval },
  }));
  for (const parts of [[named], [bare], [named, bare]])
    expect((await say(parts as object[], id)).error?.code).toBe(-32004);
  await say([{ text: 'yes 2' }], id);
  await expect.poll(() => alice.get(`tasks/${id}`)).toMatchObject({ status: 'completed', answer: '[yes 2]' });
});

test.each(['.', '..'])('the task id "%s", which no approver could put in a URL, is refused', async (task_id) => {
  const { error } = await newTenant().sayInDialect([{ text: 'Hi' }], { task_data: { task_id } });
  expect(error).toMatchObject({ code: -32602, message: expect.stringContaining('task_id') });
});

test("a file's address is never a path on the backend's own disk, in any dialect", async () => {
  const { say, sayInDialect } = newTenant();
  for (const send of [say, sayInDialect]) {
    for (const url of ['notes/plan.txt', 'file:///notes/plan.txt', ' FILE:/notes/plan.txt', 'C:\\notes\\plan.txt'])
      expect((await send([{ url }])).error).toMatchObject({
        code: -32602,
        message: expect.stringContaining('parts[0]'),
      });
    expect((await send([{ url: 's3://bucket.test/plan.txt' }])).error).toBeUndefined();
  }
});

test('an approval webhook that was removed is not told of an open task’s next approval', async () => {
  const [receiver, own] = await Promise.all([startReceiver(), startRig({ outboundAllow: ['127.0.0.1'] })]);
  onTestFinished(own.close);
  const { alice, operator, part } = own.tenant();
  await operator.api('PUT', 'defaults', { settings: { approval_webhook_url: receiver.url } });
  const id = await alice.send(own.hermes.script({ approval: 'rm a' }, { approval: 'rm b' }));
  await expect.poll(() => receiver.requests).toHaveLength(1);
  await operator.api('PUT', 'defaults', { settings: {} });
  await alice.api('POST', `tasks/${id}/approve`, { approvalId: (await alice.get(`tasks/${id}`)).approval.id });
  await expect.poll(() => alice.get(`tasks/${id}`)).toMatchObject({ approval: { action: 'rm b' } });
  // By the time that a webhook set afterwards has been called, so would the old one.
  await alice.json('POST', `/a2a/${part}/agents/${agent}/tasks/${id}/pushNotificationConfigs`, { url: receiver.url });
  await expect.poll(() => receiver.requests.at(-1)?.headers['content-type']).toBe('application/a2a+json');
  expect(receiver.requests).toHaveLength(2);
});
