import { beforeAll, expect, test } from 'vitest';
import { connectWithTasks, gate, openTestStore, type Store, startReplica } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
  return store.close;
});

const quickly = { pollIntervalMs: 20 };

async function start(capabilities: object, ...steps) {
  const rig = await startReplica(store);
  const mcp = await connectWithTasks(rig, capabilities);
  const { task } = await mcp.callTool({ name: 'ask_buyer', arguments: { message: rig.handler.script(...steps) } });
  return { ...rig, mcp, id: task.taskId };
}

test('our task is the MCP task, on any replica and for its caller alone', async () => {
  const held = gate();
  const rig = await start({}, held, 'Done');
  const { id, handler, part } = rig;
  expect(await rig.tasks.get(id)).toMatchObject({ status: 'working', caller: 'alice' });
  const other = await connectWithTasks(await startReplica(store, { handler, part }));
  expect(await other.get(id)).toMatchObject({ status: 'working', ttlMs: null });

  const bob = await connectWithTasks(rig, {}, await rig.token({ subject: 'bob' }));
  for (const attempt of [() => bob.get(id), () => bob.update(id, {}), () => bob.cancel(id)])
    await expect(attempt()).rejects.toMatchObject({ code: -32602 });

  held.release();
  const result = { isError: false, structuredContent: { text: 'Done' } };
  expect(await other.waitFor(id, quickly)).toMatchObject({ status: 'completed', result });
  await other.cancel(id);
  expect(await other.get(id)).toMatchObject({ status: 'completed' });
});

test('a failed task is completed with an error, and a canceled one is cancelled', async () => {
  const failing = await start({}, { fail: 'Out of credit' });
  expect(await failing.mcp.waitFor(failing.id, quickly)).toMatchObject({
    status: 'completed',
    result: { isError: true },
  });
  const { mcp, id, handler } = await start({}, { approval: 'rm a' });
  await expect.poll(() => mcp.get(id)).toHaveProperty('statusMessage');
  await mcp.cancel(id);
  expect(await mcp.get(id)).toMatchObject({ status: 'cancelled' });
  await expect.poll(() => handler.canceled).toHaveLength(1);
});

test('an approval is a link, and no response to it decides', async () => {
  const { mcp, id, tasks, base } = await start({ elicitation: { form: {}, url: {} } }, { approval: 'rm a' });
  const { pause } = await tasks.wait(id);
  const params = { mode: 'url', url: `${base}/decide/${id}`, message: expect.stringContaining('Action: rm a') };
  expect(await mcp.get(id)).toMatchObject({ status: 'input_required', inputRequests: { [pause.id]: { params } } });
  for (const response of [
    { action: 'accept' },
    { action: 'accept', content: { answer: 'approve' } },
    { action: 'decline' },
  ])
    await mcp.update(id, { [pause.id]: response });
  expect(await tasks.get(id)).toMatchObject({ pause: { id: pause.id }, decisions: [] });
  await tasks.decide(id, pause.id, { approved: true });
  expect(await mcp.waitFor(id, quickly)).toMatchObject({ result: { structuredContent: { text: '[approved]' } } });
});

test.each([
  [{ elicitation: {} }, { approval: 'rm a' }, /decide\/.*Action: rm a/s],
  [{ elicitation: { url: {} } }, { ask: 'Red?' }, /Red\?.*answer_question/s],
  [{}, { ask: 'Red?' }, /Red\?.*answer_question/s],
])('a client with %j is told of %j in the status alone', async (capabilities, step, shown) => {
  const { mcp, id, tasks } = await start(capabilities, step);
  await tasks.wait(id);
  expect(await mcp.get(id)).toMatchObject({ status: 'working', statusMessage: expect.stringMatching(shown) });
});

test('a question is a form, whose stale or malformed answers change nothing', async () => {
  const { mcp, id, tasks } = await start({ elicitation: {} }, { ask: 'Red?' }, { ask: 'Big?' });
  const key = (await tasks.wait(id)).pause.id;
  const params = { message: 'Red?', requestedSchema: { required: ['answer'] } };
  expect(await mcp.get(id)).toMatchObject({ status: 'input_required', inputRequests: { [key]: { params } } });
  await expect(mcp.update(id, { [key]: { action: 'accept', content: {} } })).rejects.toMatchObject({ code: -32602 });
  await mcp.update(id, { [key]: { action: 'cancel' } });
  const answer = { [key]: { action: 'accept', content: { answer: 'yes' } } };
  await Promise.all([mcp.update(id, answer), mcp.update(id, answer)]);
  const next = (await tasks.wait(id)).pause.id;
  await mcp.update(id, answer);
  expect(await tasks.get(id)).toMatchObject({ answer: '[yes]', pause: { id: next } });
  await mcp.update(id, { [next]: { action: 'decline' } });
  expect(await mcp.get(id)).toMatchObject({ status: 'cancelled' });
});
