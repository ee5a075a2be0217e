import type { ServerResponse } from 'node:http';
import { createMemoryBudget } from '@a2a-gateway/gateway-core';
import { expect, onTestFinished, test } from 'vitest';
import type { DaemonOptions } from '../../src/index.ts';
import { gate, startTestGateway } from '../support/gateway.ts';
import { call, send } from './call.ts';
import { startReceiver } from './receiver.ts';

// Every URL here is this test's own receiver on 127.0.0.1. No attempt times out, so what arrives did not wait for one.

async function start(connectionsPerOrigin: number, options: Partial<DaemonOptions> = {}) {
  const webhooks = { connectionsPerOrigin, timeoutMs: 600_000 };
  const gateway = await startTestGateway({
    outboundAllow: ['127.0.0.1'],
    webhooks,
    timing: { retryMs: 10 },
    ...options,
  });
  onTestFinished(gateway.close);
  /** Makes a finished task for each URL, whose webhook is then owed one notification. */
  async function notify(part: string, urls: string[], text = 'Hi') {
    for (const url of urls) {
      const { id } = await send(gateway, text, { part });
      await call(gateway, 'CreateTaskPushNotificationConfig', { taskId: id, url }, { part });
    }
  }
  return { ...gateway, notify };
}

async function startHanging(held: ServerResponse[] = []) {
  const receiver = await startReceiver();
  receiver.answer = (response) => held.push(response);
  return Object.assign(receiver, { held, paths: () => receiver.requests.map(({ path }) => path?.slice(6)) });
}

test("a tenant's hanging path does not hold up another's, and a free connection goes to whoever has fewer", async () => {
  const [{ notify }, receiver] = await Promise.all([start(4), startHanging()]);
  await notify('noisy', Array(7).fill(`${receiver.url}/noisy`));
  await expect.poll(receiver.paths).toHaveLength(4);
  await notify('quiet', Array(2).fill(`${receiver.url}/quiet`));
  await expect.poll(() => receiver.paths().slice(4)).toEqual(['quiet']);

  // The first only brings the origin back to its limit.
  for (const response of receiver.held.slice(0, 2)) response.end();
  await expect.poll(() => receiver.paths().slice(5)).toEqual(['quiet']);
  receiver.answer = (response) => response.end();
  for (const response of receiver.held) response.end();
  await expect.poll(receiver.paths).toHaveLength(9);
  expect(receiver.connections).toBe(5);
});

test('a tenant with many origins has a bounded number of requests open', async () => {
  const held: ServerResponse[] = [];
  const { notify } = await start(1);
  const receivers = await Promise.all(Array.from({ length: 18 }, () => startHanging(held)));
  const quiet = await startReceiver();
  await notify(
    'noisy',
    receivers.map(({ url }) => url),
  );
  await notify('quiet', [quiet.url]);
  await expect.poll(quiet.states).toEqual(['completed']);
  await expect.poll(() => held.length).toBe(16);
  held[0]?.end();
  await expect.poll(() => held.length).toBe(17);
});

test('large bodies draw on the memory budget, and one that has no room is sent later', async () => {
  const memory = createMemoryBudget({ bytes: 100_000_000 });
  const reasons: unknown[] = [];
  const logger = { debug() {}, info() {}, error() {}, warn: ({ reason }: { reason?: string }) => reasons.push(reason) };
  const [gateway, receiver] = await Promise.all([start(4, { memory, logger }), startHanging()]);
  const answer = gate();
  const configuration = { returnImmediately: true, taskPushNotificationConfig: { url: receiver.url } };
  await send(gateway, gateway.handler.script('Here: ', answer, 'x'.repeat(1_000_000)), { configuration });
  for (const count of [1, 2]) {
    await expect.poll(() => receiver.held.length).toBe(count);
    receiver.held[count - 1]?.end();
  }
  const full = memory.hold('a2a#acme', 66_000_000);
  answer.release();
  await expect.poll(() => reasons[0]).toContain('no room in memory');
  expect(receiver.states()).toEqual(['submitted', 'working']);

  full.release();
  await expect.poll(receiver.states, { timeout: 20_000 }).toEqual(['submitted', 'working', 'completed']);
  expect(memory.heldBytes()).toBeGreaterThan(1_000_000);
  receiver.held[2]?.end();
  await expect.poll(memory.heldBytes).toBe(0);
});
