import { afterAll, beforeAll, expect, test } from 'vitest';
import { gate, type TestGateway } from '../support/gateway.ts';
import { answerIn, answerOf, connect, stateOf } from './official-client.ts';
import { message, startWithGrpc } from './rig.ts';

const grpc = { binding: 'GRPC', version: '1.0' };
let rig: TestGateway;

beforeAll(async () => {
  const limits = {
    streamsPerPartition: 1,
    bodyBytes: 100_000,
    jsonDepth: 10,
    jsonItems: 1000,
    streamBufferBytes: 100_000,
  };
  rig = await startWithGrpc({}, { limits });
});
afterAll(() => rig.close());

/** Each test has its own partition, and so its own allowance of streams. */
async function open(part: string, grant = {}, tenant?: string) {
  return connect(
    rig.agentUrl(undefined, part),
    await rig.token({ partitions: [`a2a#${part}`], ...grant }),
    grpc,
    tenant,
  );
}

test('the tenant only routes: a missing one means the default partition, and a malformed one is refused', async () => {
  expect(answerOf(await (await open('default', {}, '')).send(message('hi')))).toBe('Echo: hi');
  await expect((await open('acme', {}, '')).send(message('hi'))).rejects.toThrow(
    'may not use the partition a2a#default',
  );
  for (const tenant of ['acme', 'a2a/acme/agents/%']) {
    await expect((await open('acme', {}, tenant)).send(message('hi'))).rejects.toThrow('tenant must be');
  }
});

test('a request past the size, depth or item limit is refused', async () => {
  const client = await open('limits');
  await expect(client.send(message('x'.repeat(100_001)))).rejects.toThrow('larger than max');
  const data = JSON.parse(`${'['.repeat(10)}${']'.repeat(10)}`);
  await expect(client.send(message('', { parts: [{ data }] }))).rejects.toThrow('nests deeper');
  const wide = Array(1000).fill(0);
  await expect(client.send(message('', { parts: [{ data: wide }] }))).rejects.toThrow('limit of 1000 list items');
});

test('a page size of 0 is the default size', async () => {
  expect((await (await open('pages')).list({ pageSize: 0 })).pageSize).toBe(50);
});

test('a partition has only so many streams, and gets one back when its reader leaves', async () => {
  const client = await open('streams');
  const { id } = await client.send(message(rig.handler.script({ ask: 'Go on?' })));
  const first = client.subscribe(id);
  await first.next();
  await expect(client.subscribe(id).next()).rejects.toThrow('limit of 1 open streams');
  await first.return(undefined);
  await expect.poll(async () => stateOf((await client.subscribe(id).next()).value)).toBe('input_required');
});

test('a reader that falls behind is cut off, and its task completes', async () => {
  const client = await open('slow');
  const held = gate();
  const stream = client.stream(message(rig.handler.script(held, ...Array(300).fill('x'.repeat(10_000)))));
  const { id } = (await stream.next()).value.task;
  held.release();
  await expect.poll(async () => stateOf(await client.get(id))).toBe('completed');
  await expect(Array.fromAsync(stream)).rejects.toThrow('read too slowly');
});

test('one event may be larger than the buffer', async () => {
  const stream = (await open('large')).stream(message(rig.handler.script('x'.repeat(1_000_000))));
  expect(answerIn(await Array.fromAsync(stream))).toHaveLength(1_000_000);
});

test('a stream ends when its token expires', async () => {
  const { id } = await (await open('expiry')).send(message(rig.handler.script({ ask: 'Go on?' })));
  const brief = await open('expiry', { expiresInSeconds: 3 });
  expect((await Array.fromAsync(brief.subscribe(id))).map(stateOf)).toEqual(['input_required']);
});
