import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestGateway, type TestGateway } from '../support/gateway.ts';
import { approve, execute, get, listen, say, send, type Target, waitFor } from './client.ts';

let g: TestGateway;
let alice: Target;
let bob: Target;
let approver: Target;

beforeAll(async () => {
  g = await startTestGateway({ agents: [{ id: 'buyer', metadata: { require_approval: true } }] });
  const as = async (subject: string, role?: string) => ({ url: g.url, token: await g.token({ subject, role }) });
  [alice, bob, approver] = await Promise.all([as('alice'), as('bob'), as('ada', 'approver')]);
});
afterAll(() => g.close());

test('a streaming send stays open until the task is answered and done', async () => {
  const feed = await listen(alice);
  const sending = send(alice, execute(g.handler.script({ approval: 'rm x' }, '!'), 'open', { stream: true }));
  expect((await feed.reaches('open', 'input_required')).approval).toMatchObject({ action: 'rm x' });
  expect((await send(bob, approve('open'))).error.code).toBe(-32001);
  expect((await send(alice, approve('open'))).result.parts).toEqual([{ text: 'Approval granted for task open' }]);
  expect((await sending).result.parts).toEqual([{ text: '[approved]!' }]);
});

test('another send returns the question, and the same send later returns the answer', async () => {
  const params = execute(g.handler.script({ approval: 'rm x' }), 'asks');
  const { result } = await send(alice, params);
  expect(result).toMatchObject({ taskId: 'asks', metadata: { state: 'input_required' } });
  expect(result.parts[0].text).toMatch(/rm x.*approval_response with task_id "asks"/s);
  expect(result.parts[1].data.approval.id).toBe(result.metadata.approval_id);
  const denied = await send(alice, approve('asks', { approved: 'false', reason: 'too risky' }));
  expect(denied.result.parts).toEqual([{ text: 'Approval rejected for task asks' }]);
  expect((await send(alice, params)).result.parts).toEqual([{ text: '[denied]' }]);
  expect((await get(alice, 'asks')).metadata.approvals).toMatchObject([{ by: 'alice', reason: 'too risky' }]);
  expect((await send(alice, approve('asks'))).error.message).toMatch(/No pending approval.*denied/);
});

test('a second approval needs its own id', async () => {
  const params = execute(g.handler.script({ approval: 'one' }, { approval: 'two' }), 'twice');
  const first = (await send(alice, params)).result.metadata;
  await send(alice, approve('twice'));
  const second = (await send(alice, params)).result.metadata;
  expect((await send(alice, approve('twice'))).error.message).toContain('metadata.approval_id');
  expect((await send(alice, approve('twice', first))).error.message).toContain('already approved');
  await send(alice, approve('twice', second));
  expect((await send(alice, params)).result.parts).toEqual([{ text: '[approved][approved]' }]);
});

test('an agent that requires approval is gated in plain chat too, and not by its caller', async () => {
  const { taskId } = (await send(alice, say('Buy it', { agent_uuid: 'buyer' }))).result;
  expect((await send(alice, approve(taskId))).error.message).toContain('other than the one who sent');
  expect((await send(approver, approve(taskId))).result.parts[0].text).toContain('granted');
  await waitFor(async () => expect((await get(alice, taskId)).artifacts[0].parts).toEqual([{ text: 'Echo: Buy it' }]));
});

test('a question comes back even to a streaming send, and an approval is no answer to it', async () => {
  const asked = await send(alice, execute(g.handler.script({ ask: 'Which?' }), 'question', { stream: true }));
  expect(asked.result.parts).toEqual([{ text: 'Which?' }]);
  expect((await send(alice, approve('question'))).error.message).toContain('No pending approval');
  const { result } = await send(alice, { message: { taskId: 'question', parts: [{ text: 'Blue' }] } });
  expect(result.parts).toEqual([{ text: '[Blue]' }]);
});
