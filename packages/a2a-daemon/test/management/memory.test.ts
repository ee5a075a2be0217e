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
