import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { type GatewayProcess, startGatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';
import { type FakeHermes, startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { hermesEnv, startForTest } from '../support/helpers.ts';
import { heldRun, logged, message, newPart, readiness, screenOf, script, tenant } from './rig.ts';

const mebi = 1024 * 1024;
const x = (length: number) => 'x'.repeat(length);
let hermes: FakeHermes;
let gateway: GatewayProcess;
let env: Record<string, string>;

beforeAll(async () => {
  const postgres = await startPostgres();
  hermes = await startFakeHermes({ script: ['ok'], maxConcurrentRuns: 5000 });
  env = { ...hermesEnv(hermes), DATABASE_URL: await postgres.createDatabase() };
  gateway = await startGatewayProcess({
    env: { ...env, GATEWAY_STREAM_STALL_TIMEOUT: '3' },
    nodeArgs: ['--max-old-space-size=512'],
  });
  return async () => {
    await Promise.all([gateway.kill(), hermes.close()]);
    await postgres.close();
  };
});

const newTenant = () => tenant(gateway, newPart());

/** Opens a tenant's feed, and does not read it. */
async function stalledFeed({ url }: GatewayProcess, { headers }: ReturnType<typeof tenant>) {
  const feed = request(`${url}/a2a/a2a_sse`, { headers }).on('error', () => {});
  const [response]: IncomingMessage[] = await once(feed.end(), 'response');
  onTestFinished(() => void feed.destroy());
  return response.pause().on('error', () => {});
}

async function readThenLeave(response: IncomingMessage, bytes: number) {
  let read = 0;
  for await (const chunk of response) {
    read += chunk.length;
    if (read >= bytes) return;
  }
  throw new Error(`The stream ended after ${read} bytes`);
}

afterEach(async () => {
  expect(await readiness(gateway).catch(gateway.stderr)).toBe(200);
  expect(await newTenant().ask('hi')).toMatchObject({ state: 'completed' });
});

test('a body of 10 MiB is stored whole, and a larger one is refused before it is sent', async () => {
  const { body, post, url, headers, rpc } = newTenant();
  const wrap = (text: string) => body('SendMessage', { message: message(text), configuration: { historyLength: 0 } });
  const text = x(10 * mebi - wrap('').length);
  const { result } = await (await post(wrap(text))).json();
  expect((await rpc('GetTask', { id: result.task.id })).result.history[0].parts[0].text === text).toBe(true);

  const announced = request(url, { method: 'POST', headers: { ...headers, 'content-length': 10 * mebi + 1 } });
  announced.on('error', () => {}).flushHeaders();
  expect((await once(announced, 'response'))[0].statusCode).toBe(413);
  announced.destroy();
});

test('full bodies of nesting, parts or id are refused', async () => {
  const { post, send, body, headers } = newTenant();
  expect((await post('['.repeat(5 * mebi) + ']'.repeat(5 * mebi))).status).toBe(413);
  expect((await post(`[${'{},'.repeat(3 * mebi)}0]`)).status).toBe(413);
  for (const part of [{ text: '' }, {}, 0]) {
    const parts = Array(99_000).fill(part);
    expect((await send(message('', { parts }))).error.message).toContain('parts');
    const inDialect = { method: 'POST', headers, body: body('message/send', { message: { parts } }) };
    expect((await (await fetch(`${gateway.url}/a2a/a2a`, inDialect)).json()).error.message).toContain('parts');
  }
  expect((await send(message('hi', { messageId: x(9 * mebi) }))).error.message).toContain('1 to 256');
});

test('an answer just under its limit is whole, and one past it fails', async () => {
  const { ask } = newTenant();
  const tokens = Array(159).fill(x(100_000));
  const { state, answer } = await ask(script(hermes, { tokens, everyMs: 1 }));
  expect([state, answer.length]).toEqual(['completed', 15_900_000]);
  const { reason } = await ask(script(hermes, { tokens: [...tokens, x(100_001)], everyMs: 1 }));
  expect(reason).toContain('limit of 16000000');
});

test("a backend's event just under its limit is read, and one past it fails the task", async () => {
  const { ask } = newTenant();
  const sends = (length: number) => script(hermes, { event: 'unknown', padding: x(length) }, 'ok');
  expect(await ask(sends(16 * mebi - 200))).toMatchObject({ state: 'completed' });
  expect((await ask(sends(16 * mebi))).reason).toContain('more than 16777216');
});

test('a flood of large tasks is refused before it fills the heap', async () => {
  const { send } = newTenant();
  const { prompt, release } = heldRun(hermes);
  onTestFinished(() => release());
  const statuses = [];
  for (let sent = 0; sent < 30; sent++)
    statuses.push((await send(message(prompt + x(9_000_000)), { historyLength: 0 })).status);
  expect(statuses).toEqual([...Array(23).fill(200), ...Array(7).fill(429)]);
  expect(await newTenant().ask('hi')).toMatchObject({ state: 'completed' });
});

test('a reader within its buffer is cut off once it has stalled for too long', async () => {
  const caller = newTenant();
  await stalledFeed(gateway, caller);
  const reading = await caller.feed();
  await caller.ask(script(hermes, { tokens: Array(120).fill(x(100_000)), everyMs: 1 }));
  await expect.poll(() => logged(gateway, 'reader fell behind')).toHaveLength(1);
  await expect.poll(() => reading.events.at(-1)).toMatchObject({ state: 'completed' });
  expect(reading.ended).toBe(false);
});

test.skipIf(process.platform !== 'linux')('a stalled reader is cut off, and memory stays flat', async () => {
  // The default budget of so small a heap has no room for two full buffers, and would cut readers off first.
  const small = await startForTest({
    env: { ...env, GATEWAY_MEMORY_BUDGET_BYTES: String(128 * mebi) },
    nodeArgs: ['--max-old-space-size=128', '--max-semi-space-size=4'],
  });
  const residentMb = () => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${small.pid}/status`, 'utf8'))![1]) / 1024;
  const caller = tenant(small, newPart());
  await stalledFeed(small, caller);
  const late = await stalledFeed(small, caller);

  // In all, the reader is sent more than the heap could hold.
  const tokens = Array(20).fill(x(100_000));
  const resident = [];
  for (let sent = 0; sent < 80; sent++) {
    expect((await caller.ask(script(hermes, { tokens }))).answer).toHaveLength(2_000_000);
    // This one falls 12 MB behind, which is within its buffer.
    if (sent === 5) await readThenLeave(late, 12_000_000);
    resident.push(Math.round(residentMb()));
  }
  expect(logged(small, 'reader fell behind')).toHaveLength(1);
  const [first, last] = [Math.max(...resident.slice(0, 30)), Math.max(...resident.slice(-20))];
  console.info(`Peak resident memory: ${first} MB in the first 60 MB of answers, ${last} MB in the last 40 MB`);
  expect(last - first).toBeLessThan(50);

  const { prompt, release } = heldRun(hermes);
  const { events } = await caller.subscribe(await caller.start(prompt));
  release();
  await expect.poll(() => screenOf(events).state).toBe('completed');
});
