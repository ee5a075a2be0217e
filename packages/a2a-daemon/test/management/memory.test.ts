import { createMemoryBudget } from '@a2a-gateway/gateway-core';
import { expect, onTestFinished, test } from 'vitest';
import { gate } from '../support/gateway.ts';
import { startRig } from './rig.ts';

test('a partition with no memory left gets 429 for large bodies and reads, and can still cancel', async () => {
  const memory = createMemoryBudget({ bytes: 30_000_000 });
  const rig = await startRig({ memory });
  onTestFinished(rig.close);
  const [busy, quiet] = [rig.tenant(), rig.tenant()];
  const call = (method: string, params: object) =>
    busy.alice.json('POST', `/a2a/${busy.part}/agents/a2a-hermes-agent`, { jsonrpc: '2.0', id: 1, method, params });
  const text = 'x'.repeat(200_000);
  const message = {
    messageId: 'm',
    role: 'ROLE_USER',
    parts: [{ text: rig.hermes.script(gate()) }],
    metadata: { text },
  };
  const { id } = (await call('SendMessage', { message, configuration: { returnImmediately: true } })).body.result.task;

  const everything = memory.hold(busy.partition, memory.bytes);
  expect((await call('SendMessage', { message })).status).toBe(429);
  expect((await call('GetTask', { id })).status).toBe(429);
  expect((await call('GetTask', { id, historyLength: 0 })).status).toBe(200);
  expect((await call('CancelTask', { id })).body.result.status.state).toBe('TASK_STATE_CANCELED');
  await quiet.alice.send('y'.repeat(200_000));

  everything.release();
  expect((await call('GetTask', { id })).status).toBe(200);
  await expect.poll(memory.heldBytes).toBe(0);
});

test("GraphQL and SilvaEngine's address refuse a large read when the partition has no memory left", async () => {
  const memory = createMemoryBudget({ bytes: 30_000_000 });
  const rig = await startRig({ memory });
  onTestFinished(rig.close);
  const { alice, part, partition } = rig.tenant();
  const id = await alice.send('x'.repeat(200_000));
  const query = (field: string) => alice.graphql(`{ a2aTask(taskId: "${id}") { ${field} } }`);
  const getTask = async () =>
    (
      await alice.json(
        'POST',
        '/a2a/a2a',
        { jsonrpc: '2.0', id: 1, method: 'GetTask', params: { id } },
        { 'part-id': part },
      )
    ).status;

  const everything = memory.hold(partition, memory.bytes);
  expect((await query('outputData')).errors).toMatchObject([{ extensions: { code: 'OVERLOADED' } }]);
  expect(await query('status')).toEqual({ data: { a2aTask: { status: 'COMPLETED' } } });
  expect(await getTask()).toBe(429);

  everything.release();
  expect((await query('outputData')).data.a2aTask.outputData.content).toHaveLength(200_006);
  expect(await getTask()).toBe(200);
  await expect.poll(memory.heldBytes).toBe(0);
});

test('GraphQL reads ten rows at a time for a partition, and stops when its memory is used up', async () => {
  const memory = createMemoryBudget({ bytes: 30_000_000 });
  const rig = await startRig({ memory });
  onTestFinished(rig.close);
  const { operator, partition } = rig.tenant();
  for (let count = 0; count < 12; count++) await operator.send(rig.hermes.script('x'.repeat(10_000)));
  const { list } = rig.store.messages;
  const rows = { asked: 0, atOnce: 0, mostAtOnce: 0 };
  rig.store.messages.list = (name, filter, page) => {
    rows.asked += page.limit;
    rows.atOnce += page.limit;
    rows.mostAtOnce = Math.max(rows.mostAtOnce, rows.atOnce);
    return list(name, filter, page).finally(() => {
      rows.atOnce -= page.limit;
    });
  };
  const query = () => operator.graphql('{ a2aMessageList(limit: 100) { a2aMessageList { payload } } }');

  const replies = await Promise.all(Array.from({ length: 8 }, query));
  expect(replies.map(({ data }) => data.a2aMessageList.a2aMessageList.length)).toEqual(Array(8).fill(12));
  expect(rows).toMatchObject({ asked: 8 * 20, mostAtOnce: 10 });

  memory.hold(partition, memory.bytes);
  expect((await query()).errors).toMatchObject([{ extensions: { code: 'OVERLOADED' } }]);
  expect(rows.asked).toBe(8 * 20 + 10);
});
