import { type GatewayProcess, startGatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';
import { type FakeHermes, startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { beforeAll, expect, test } from 'vitest';
import { databases } from '../support/databases.ts';
import { hermesEnv } from '../support/helpers.ts';
import { heldRun, message, newPart, running, script, tenant, whole } from './rig.ts';

// Each variable, set low and tried from both sides. limits.live.test.ts tries the defaults.
const limits = {
  GATEWAY_MAX_BODY_BYTES: '50000',
  GATEWAY_MAX_JSON_DEPTH: '10',
  GATEWAY_MAX_JSON_ITEMS: '50',
  GATEWAY_MAX_STREAMS_PER_PARTITION: '2',
  A2A_MAX_PARTS_PER_MESSAGE: '3',
  A2A_MAX_ID_LENGTH: '64',
  A2A_MAX_MESSAGES_PER_TASK: '4',
  A2A_MAX_TASK_LENGTH: '60000',
  A2A_MAX_PUSH_CONFIGS_PER_TASK: '2',
  A2A_MAX_REASON_LENGTH: '20',
  A2A_MAX_ANSWER_LENGTH: '1000',
  A2A_MAX_BACKEND_EVENT_LENGTH: '3000',
  A2A_MAX_HISTORY_MESSAGES: '4',
  A2A_MAX_HISTORY_LENGTH: '100',
  A2A_MAX_ACTIVE_TASKS_PER_PARTITION: '5',
  A2A_MAX_ACTIVE_LENGTH_PER_PARTITION: '100000',
  A2A_TASK_DEADLINE: '4',
};

let hermes: FakeHermes;
let gateway: GatewayProcess;

beforeAll(async () => {
  const database = await databases.at(-1)!.open();
  hermes = await startFakeHermes({ script: ['ok'], maxConcurrentRuns: 100 });
  gateway = await startGatewayProcess({
    env: { ...database.env, ...hermesEnv(hermes), ...limits, GATEWAY_OUTBOUND_ALLOW: '127.0.0.1' },
    nodeArgs: ['--max-old-space-size=128'],
  });
  return async () => {
    await Promise.all([gateway.kill(), hermes.close()]);
    await database.close();
  };
});

const newTenant = () => tenant(gateway, newPart());
const refusal = (text: string, status = 200) => ({ status, error: { message: expect.stringContaining(text) } });
const accepted = { status: 200, result: expect.anything() };
const x = (length: number) => 'x'.repeat(length);

test('task deadline', async () => {
  const caller = newTenant();
  const { prompt, runs } = heldRun(hermes);
  expect(await caller.ask(prompt)).toMatchObject({
    state: 'failed',
    reason: expect.stringContaining('deadline of 4 s'),
  });
  await expect.poll(runs).toMatchObject([{ status: 'cancelled' }]);
});

test('body size', async () => {
  const { body, post } = newTenant();
  const sized = (bytes: number) => body('SendMessage', { message: message('hi') }).padEnd(bytes);
  expect((await post(sized(50_000))).status).toBe(200);
  const response = await post(sized(50_001));
  expect([response.status, await response.text()]).toEqual([413, expect.stringContaining('50000')]);
});

test('JSON depth', async () => {
  const { send } = newTenant();
  // The request, its params, the message, its parts and the part are five levels.
  const nested = (depth: number) => ({ parts: [{ data: JSON.parse('['.repeat(depth - 5) + ']'.repeat(depth - 5)) }] });
  expect(await send(message('', nested(10)))).toMatchObject(accepted);
  expect(await send(message('', nested(11)))).toMatchObject(refusal('10', 413));
});

test('JSON items', async () => {
  const { rpc } = newTenant();
  // The request has three more fields than these.
  expect(await rpc('ListTasks', { unknown: Array(47).fill(',') })).toMatchObject(accepted);
  expect(await rpc('ListTasks', { unknown: Array(48).fill(',') })).toMatchObject(
    refusal('limit of 50 list items', 413),
  );
});

test('parts', async () => {
  const { send } = newTenant();
  expect(await send(message('', { parts: Array(3).fill({ text: 'a' }) }))).toMatchObject(accepted);
  expect(await send(message('', { parts: Array(4).fill({ text: 'a' }) }))).toMatchObject(refusal('1 to 3 parts'));
});

test.each(['messageId', 'contextId'])('length of %s', async (field) => {
  const { send } = newTenant();
  expect(await send(message('hi', { [field]: x(64) }))).toMatchObject(accepted);
  expect(await send(message('hi', { [field]: x(65) }))).toMatchObject(refusal(`${field} must be 1 to 64`));
});

test('messages of a task', async () => {
  const { start, send } = newTenant();
  const taskId = await start(heldRun(hermes).prompt);
  for (const text of ['2', '3', '4']) expect(await send(message(text, { taskId }))).toMatchObject(accepted);
  expect(await send(message('5', { taskId }))).toMatchObject(refusal('limit of 4 messages'));
});

test('size of a task, which can still be canceled', async () => {
  const { start, send, rpc } = newTenant();
  const taskId = await start(heldRun(hermes).prompt + x(40_000));
  expect(await send(message(x(25_000), { taskId }))).toMatchObject(accepted);
  expect(await send(message('more', { taskId }))).toMatchObject(refusal('limit of 60000 characters'));
  expect(await rpc('CreateTaskPushNotificationConfig', { taskId, url: hermes.url })).toMatchObject(refusal('60000'));
  expect(await rpc('CancelTask', { id: taskId })).toMatchObject(accepted);
});

test('push configurations', async () => {
  const { start, rpc } = newTenant();
  const taskId = await start('hi');
  const add = (id: string) => rpc('CreateTaskPushNotificationConfig', { taskId, id, url: hermes.url });
  for (const id of ['a', 'b', 'b']) expect(await add(id)).toMatchObject(accepted);
  expect(await add('c')).toMatchObject(refusal('can have 2 push configurations'));
});

test("an approval's reason", async () => {
  const { start, send, until } = newTenant();
  const taskId = await start(script(hermes, { approval: 'rm a' }, 'done'));
  await until(taskId, { state: 'input_required' });
  const deny = (reason: string) =>
    send(message('', { taskId, parts: [{ data: { approval: { approved: false, reason } } }] }));
  expect(await deny(x(21))).toMatchObject(refusal('at most 20 characters'));
  expect(await deny(x(20))).toMatchObject(accepted);
});

test('answer size', async () => {
  const { ask } = newTenant();
  // The limit also counts progress, of which this run has some 50 characters.
  expect(await ask(script(hermes, x(900)))).toMatchObject({ state: 'completed', answer: x(900) });
  const prompt = script(hermes, x(900), { wait: 10 }, x(101), { wait: 60_000 });
  expect(await ask(prompt)).toMatchObject({ state: 'failed', reason: expect.stringContaining('limit of 1000') });
  await expect.poll(() => hermes.runsOf(prompt)).toMatchObject([{ status: 'cancelled' }]);
});

test("a backend's event size", async () => {
  const { ask } = newTenant();
  const sends = (length: number) => script(hermes, { event: 'unknown', padding: x(length) }, 'ok');
  expect(await ask(sends(2800))).toMatchObject({ state: 'completed' });
  expect(await ask(sends(3000))).toMatchObject({ state: 'failed', reason: expect.stringContaining('more than 3000') });
});

test('history sent to the model, stored or supplied by the caller', async () => {
  const { ask, headers } = newTenant();
  const sentWith = (prompt: string) =>
    (hermes.runsOf(prompt)[0].body.conversation_history ?? []).map(({ content }) => content);
  async function stored(earlier: string[]) {
    const [contextId, prompt] = [newPart(), newPart()];
    for (const text of [...earlier, prompt]) await ask(text, { contextId });
    return sentWith(prompt);
  }
  async function supplied(earlier: string[]) {
    const text = newPart();
    const conversation_history = earlier.flatMap((content) => [
      { role: 'user', content },
      { role: 'assistant', content: 'ok' },
    ]);
    const params = { message: { parts: [{ text }] }, metadata: { operation: 'task_execution', conversation_history } };
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'message/send', params });
    await fetch(`${gateway.url}/a2a/a2a`, { method: 'POST', headers, body });
    await expect.poll(() => hermes.runsOf(text)).toHaveLength(1);
    return sentWith(text);
  }
  for (const historyAfter of [stored, supplied]) {
    expect(await historyAfter(['1', '2', '3'])).toEqual(['2', 'ok', '3', 'ok']);
    expect(await historyAfter([x(95), '2'])).toEqual([x(95), 'ok', '2', 'ok']);
    expect(await historyAfter([x(96), '2'])).toEqual(['2', 'ok']);
  }
});

test('open streams', async () => {
  const { start, open, rpc, until } = newTenant();
  const { prompt, release } = heldRun(hermes);
  const id = await start(prompt);
  const streams = [await open('SubscribeToTask', { id }), await open('SubscribeToTask', { id })];
  expect(streams.map(({ status }) => status)).toEqual([200, 200]);
  expect(await rpc('SubscribeToTask', { id })).toMatchObject(refusal('2 streams open', 429));
  expect((await newTenant().open('SendStreamingMessage', { message: message('hi') })).status).toBe(200);
  release();
  await until(id, whole);
  await Promise.all(streams.map((stream) => stream.text()));
});

test('active tasks, past which a retry still finds its task', async () => {
  const { send } = newTenant();
  const { prompt } = heldRun(hermes);
  const sent = Array.from({ length: 5 }, () => message(prompt));
  for (const one of sent) expect(await send(one)).toMatchObject(accepted);
  expect(await send(message(prompt))).toMatchObject(refusal('limit of 5 active tasks', 429));
  expect(await send(sent[0])).toMatchObject(accepted);
});

test('size of active tasks, past which an approval still goes through', async () => {
  const { start, send, until } = newTenant();
  const taskId = await start(script(hermes, { approval: 'rm a' }, 'done'));
  const { prompt, release } = heldRun(hermes);
  const answers = await Promise.all(Array.from({ length: 4 }, () => send(message(prompt + x(40_000)))));
  expect(answers.filter(({ status }) => status !== 200)).toMatchObject([refusal('limit of 100000 characters', 429)]);
  expect(await newTenant().send(message(x(40_000)))).toMatchObject(accepted);
  await until(taskId, { state: 'input_required' });
  expect(await send(message('approve', { taskId }))).toMatchObject(accepted);

  const { id } = answers.find(({ result }) => result).result.task;
  await until(id, running);
  release();
  await expect.poll(() => send(message('hi'))).toMatchObject(accepted);
});
