import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createA2AHandler } from '../../../handler-a2a/src/index.ts';
import { createScriptedHandler, gate, startTestGateway, type TestGateway } from '../support/gateway.ts';
import { bindings, connect } from './official-client.ts';
import { message, startWithGrpc } from './rig.ts';

const handler = createScriptedHandler();
const options = () => ({
  handlers: [handler, createA2AHandler()],
  defaultAgentId: 'worker',
  agents: ['worker', 'helper'].map((id) => ({ id, metadata: { agent_type: 'scripted' } })),
});
let here: Awaited<ReturnType<typeof startWithGrpc>>;
let there: TestGateway;
beforeAll(async () => {
  [here, there] = await Promise.all([startWithGrpc(options()), startTestGateway(options())]);
});
afterAll(() => Promise.all([here.close(), there.close()]));

/** A new partition, of the same name on both gateways. */
function newTenant() {
  const part = crypto.randomUUID();
  const partitions = [`a2a#${part}`];
  const tasksAt = ({ daemon }: TestGateway, subject = 'alice') =>
    daemon.tasks({ partition: partitions[0], principal: { subject, role: 'operator', partitions } });
  async function link([from, id]: [TestGateway, string], [to, remoteId]: [TestGateway, string], more = {}) {
    const token = await to.token({ subject: 'robot', partitions });
    const metadata = {
      agent_type: 'a2a',
      a2a_remote_url: to.agentUrl(remoteId, part),
      a2a_remote_token: token,
      ...more,
    };
    const response = await fetch(`${from.url}/a2a/${part}/api/agents/${id}`, {
      method: 'PUT',
      headers: { authorization: `Bearer ${await from.token({ role: 'admin' })}` },
      body: JSON.stringify({ metadata }),
    });
    expect(response.ok).toBe(true);
  }
  return { part, partitions, tasksAt, link };
}

test.for(['one gateway', 'two gateways'])('two agents that point at each other stop at once, on %s', async (where) => {
  const { tasksAt, link } = newTenant();
  const far = where === 'one gateway' ? here : there;
  await link([here, 'ping'], [far, 'pong']);
  await link([far, 'pong'], [here, 'ping']);
  const tasks = tasksAt(here);
  const root = await tasks.wait((await tasks.send({ agentId: 'ping', text: 'Hi' })).id);
  expect(root).toMatchObject({ status: 'failed', reason: expect.stringContaining('a loop: ping → pong → ping.') });
  const all = await Promise.all([here, there].map((gateway) => tasksAt(gateway).list()));
  expect(all.flatMap((page) => page.tasks)).toHaveLength(2);
});

test('the first caller is told why a chain of nine hops failed', async () => {
  const { tasksAt, link } = newTenant();
  for (let hop = 0; hop < 9; hop++) await link([here, `n${hop}`], [here, hop < 8 ? `n${hop + 1}` : 'worker']);
  const tasks = tasksAt(here);
  const { reason } = await tasks.wait((await tasks.send({ agentId: 'n0', text: 'Hi' })).id);
  expect(reason).toContain('delegated more than 8 times');
  expect((await tasks.list()).total).toBe(9);
});

test('a chain over two gateways is shown at each link, and a cancel reaches its last run', async () => {
  const { tasksAt, link } = newTenant();
  // An agent of the same name in a partition of the same name is another agent.
  await link([here, 'front'], [there, 'front']);
  await link([there, 'front'], [there, 'worker']);
  const text = handler.script('Started.', gate());
  const { id } = await tasksAt(here).send({ agentId: 'front', text });
  await expect.poll(() => tasksAt(here).get(id)).toMatchObject({ answer: 'Started.' });

  const [link1] = (await tasksAt(here).get(id)).children!;
  expect(link1.local).toBe(false);
  const middle = await tasksAt(there).get(link1.taskId);
  expect(middle).toMatchObject({
    caller: 'robot',
    parent: { taskId: id, agentId: 'front', local: false, depth: 1, firstCaller: 'alice' },
    children: [{ local: true }],
  });
  const lastId = middle.children![0].taskId;
  expect((await tasksAt(there).get(lastId)).parent).toMatchObject({ local: true, depth: 2, firstCaller: 'alice' });

  await tasksAt(here).cancel(id);
  await expect.poll(() => handler.canceled).toContain(text);
  expect((await tasksAt(there).list({ status: 'canceled' })).total).toBe(2);
});

test('a2a_remote_hide_caller withholds the first caller, and loops are still seen', async () => {
  const { tasksAt, link } = newTenant();
  await link([here, 'ping'], [there, 'pong'], { a2a_remote_hide_caller: true });
  await link([there, 'pong'], [here, 'ping']);
  const tasks = tasksAt(here);
  const { reason, children } = await tasks.wait((await tasks.send({ agentId: 'ping', text: 'Hi' })).id);
  expect(reason).toContain('a loop');
  expect((await tasksAt(there).get(children![0].taskId)).parent).toMatchObject({ depth: 1, firstCaller: undefined });
});

test.for([
  ['completed', 'Done.'],
  ['failed', { fail: 'Broke.' }],
] as const)('tokens cross two hops once, through pauses, for a task that ends as %s', async ([status, last]) => {
  const { tasksAt, link } = newTenant();
  await link([here, 'front'], [there, 'front']);
  await link([there, 'front'], [there, 'worker']);
  const spend = (tokens: number) =>
    ({ type: 'usage', usage: { inputTokens: tokens, outputTokens: 2 * tokens } }) as const;
  const text = handler.script(spend(1), { ask: 'Which?' }, spend(10), { ask: 'Sure?' }, spend(100), last);
  const tasks = tasksAt(here);
  const { id } = await tasks.send({ agentId: 'front', text });
  for (const tokens of [1, 11]) {
    expect((await tasks.wait(id)).usage).toEqual(spend(tokens).usage);
    await tasks.send({ taskId: id, text: 'That one' });
  }
  expect(await tasks.wait(id)).toMatchObject({ status, usage: spend(111).usage });
});

async function startParent() {
  const tenant = newTenant();
  const tasks = tenant.tasksAt(here);
  const { id } = await tasks.send({ text: handler.script(gate()) });
  onTestFinished(async () => void (await tasks.cancel(id)));
  const chainOf = () => handler.turns.find(({ taskId }) => taskId === id)?.delegation;
  await expect.poll(chainOf, { interval: 5 }).toBeDefined();
  return { ...tenant, id, tasks, chain: chainOf()!, token: await here.token({ partitions: tenant.partitions }) };
}

test.for(bindings)('$binding $version takes the header, and shows both ends in metadata', async (binding) => {
  const { part, id, chain, token } = await startParent();
  const to = (agentId: string, header: string) =>
    connect(here.agentUrl(agentId, part), token, { ...binding, headers: { 'X-Delegation': header } });
  const child = await (await to('helper', chain)).send(message('Hi'));
  expect(child.metadata.parent).toEqual({ taskId: id, agentId: 'worker', local: true, depth: 1, firstCaller: 'alice' });
  const looping = await to('worker', chain);
  expect((await looping.get(id)).metadata.children).toEqual([{ taskId: child.id, local: true }]);
  await expect(looping.send(message('Hi'))).rejects.toThrow('a loop');
  await expect((await to('helper', 'junk')).send(message('Hi'))).rejects.toThrow('X-Delegation');
});

test("SilvaEngine's address takes the header too", async () => {
  const { part, chain, token } = await startParent();
  const response = await fetch(`${here.url}/a2a/a2a`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'part-id': part, 'x-delegation': chain },
    body: JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'message/send',
      params: { message: { role: 'user', parts: [{ text: 'Hi' }] } },
    }),
  });
  expect((await response.json()).error.message).toContain('a loop');
});
