import { once } from 'node:events';
import { type ClientHttp2Stream, connect as connectHttp2 } from 'node:http2';
import { gzipSync } from 'node:zlib';
import { createMemoryBudget } from '@a2a-gateway/gateway-core';
import { GetTaskRequest, SendMessageRequest } from '@a2a-js/sdk';
import { A2AService } from '@a2a-js/sdk/server/grpc';
import { status } from '@grpc/grpc-js';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { gate } from '../support/gateway.ts';
import { answerOf, connect, stateOf } from './official-client.ts';
import { message, startWithGrpc } from './rig.ts';

const megabyte = 1_000_000;
const memory = createMemoryBudget({ bytes: 60 * megabyte });
const tenant = 'a2a/acme/agents/helper';
let rig: Awaited<ReturnType<typeof startWithGrpc>>;
let token: string;

beforeAll(async () => {
  rig = await startWithGrpc(
    { memory, agents: [{ id: 'helper' }] },
    { limits: { streamStallMs: 500, jsonItems: 1_000 } },
  );
  token = await rig.token();
});
/** The small copy of an approved task stays for a minute, in case a failover loses the approval. */
const released = () => expect.poll(memory.heldBytes).toBeLessThan(10_000);
afterEach(released);
afterAll(() => rig.close());

const official = async (part = 'acme') =>
  connect(rig.agentUrl('helper', part), await rig.token({ partitions: [`a2a#${part}`] }), {
    binding: 'GRPC',
    version: '1.0',
  });

function frame(bytes: Buffer, compressed = false): Buffer {
  const prefix = Buffer.alloc(5);
  prefix.writeUInt8(Number(compressed));
  prefix.writeUInt32BE(bytes.length, 1);
  return Buffer.concat([prefix, bytes]);
}

const sendOf = (text: string) =>
  A2AService.sendMessage.requestSerialize(SendMessageRequest.fromJSON({ tenant, message: message(text) }));

/** A call that reads nothing, and writes only what the test gives it, as no gRPC client can be made to. */
function open({ path }: { path: string }, headers: object = { authorization: `Bearer ${token}` }): ClientHttp2Stream {
  const session = connectHttp2(`http://${rig.grpcAddress}`);
  onTestFinished(() => session.destroy());
  const call = session.request({ ':method': 'POST', ':path': path, 'content-type': 'application/grpc', ...headers });
  return call.on('error', () => {});
}

async function refusalOf(call: ClientHttp2Stream) {
  const [headers] = await once(call, 'response');
  call.destroy();
  return { code: Number(headers['grpc-status']), details: decodeURI(headers['grpc-message']) };
}

function fill(partition = 'a2a#acme') {
  const hold = memory.hold(partition, 40 * megabyte);
  onTestFinished(hold.release);
  return hold;
}

test('unfinished uploads are counted, and refused past their partition’s share, while another partition is served', async () => {
  const unfinished = frame(sendOf('x'.repeat(9 * megabyte))).subarray(0, 5 * megabyte);
  const uploads = [open(A2AService.sendMessage), open(A2AService.sendMessage)];
  for (const upload of uploads) upload.write(unfinished);
  await expect.poll(memory.heldBytes).toBe(30 * megabyte);

  const third = open(A2AService.sendMessage);
  third.write(unfinished);
  expect(await refusalOf(third)).toMatchObject({
    code: status.RESOURCE_EXHAUSTED,
    details: expect.stringContaining('no room in memory'),
  });
  await expect.poll(memory.heldBytes).toBe(30 * megabyte);
  const large = message('x'.repeat(200_000));
  expect(stateOf(await (await official('globex')).send(large))).toBe('completed');
  for (const upload of uploads) upload.destroy();
});

test('a large or compressed message without credentials is refused before it is read', async () => {
  const large = open(A2AService.sendMessage, {});
  large.write(frame(sendOf('x'.repeat(megabyte))).subarray(0, 100_000));
  expect((await refusalOf(large)).code).toBe(status.UNAUTHENTICATED);
  expect((await refusalOf(open(A2AService.sendMessage, { 'grpc-encoding': 'gzip' }))).code).toBe(
    status.UNAUTHENTICATED,
  );
});

test('a compressed message counts at its full size', async () => {
  const headers = { authorization: `Bearer ${token}`, 'grpc-encoding': 'gzip' };
  const send = (text: string) => open(A2AService.sendMessage, headers).end(frame(gzipSync(sendOf(text)), true));
  expect((await once(send('hi').resume(), 'trailers'))[0]['grpc-status']).toBe('0');
  const full = fill();
  expect((await refusalOf(send('x'.repeat(megabyte)))).details).toContain('no room in memory for a message');
  full.release();
});

test('a full partition can still approve and cancel, and is refused a large reply', async () => {
  const client = await official();
  const paused = await client.send(message(rig.handler.script({ approval: 'ls' })));
  const asking = await client.send(message(rig.handler.script({ ask: 'Go on?' })));
  const large = await client.send(message(rig.handler.script('x'.repeat(megabyte))));
  const end = gate();
  const running = await client.send(message(rig.handler.script('x'.repeat(megabyte), end)), {
    configuration: { returnImmediately: true },
  });
  await expect.poll(async () => answerOf(await client.get(running.id)).length).toBe(megabyte);
  const full = fill();
  expect(
    (await client.send(message('approve', { taskId: paused.id }), { configuration: { returnImmediately: true } }))
      .metadata.approvals,
  ).toHaveLength(1);
  expect(stateOf(await client.cancel(asking.id))).toBe('canceled');
  await expect(client.get(running.id)).rejects.toThrow('no room in memory');
  await expect(client.get(large.id)).rejects.toThrow('use all the memory');
  end.release();
  full.release();
  expect(answerOf(await client.get(large.id))).toHaveLength(megabyte);
});

test('an unread reply is counted until its call is dropped', async () => {
  const { id } = await (await official()).send(message(rig.handler.script('x'.repeat(megabyte))));
  await released();
  const call = open(A2AService.getTask);
  call.end(frame(A2AService.getTask.requestSerialize(GetTaskRequest.fromJSON({ tenant, id }))));
  await once(call, 'response');
  expect(memory.heldBytes()).toBeGreaterThan(megabyte);
  await released();
});

test('an unread stream is counted, and what waits is dropped once its partition is full', async () => {
  const client = await official();
  const [first, more, last] = [gate(), gate(), gate()];
  const piece = 'x'.repeat(100_000);
  const prompt = rig.handler.script(first, ...Array(30).fill(piece), more, piece, last);
  const { id } = await client.send(message(prompt), { configuration: { returnImmediately: true } });
  const reader = client.subscribe(id);
  await reader.next();
  first.release();
  await expect.poll(async () => answerOf(await client.get(id)).length).toBe(3 * megabyte);
  const full = fill();
  more.release();
  await expect(Array.fromAsync(reader)).rejects.toThrow('no room in memory for what this stream has not read');
  full.release();
  last.release();
});

test('decoding stops early at a message of countless parts, and at one that is no protobuf', async () => {
  const withMessage = (bytes: Buffer) => Buffer.concat([Buffer.from([0x12, 0x80, 0x80, 0x04]), bytes]);
  // 65,536 bytes of empty parts, of which the last is cut short: a decoder that got there would call it malformed.
  const parts = Buffer.concat([Buffer.alloc(65_534, Buffer.from([0x2a, 0])), Buffer.from([0x2a, 0xff])]);
  const send = (bytes: Buffer) => refusalOf(open(A2AService.sendMessage).end(frame(bytes)));
  expect((await send(withMessage(parts))).details).toContain('limit of 1000 list items');
  expect((await send(withMessage(parts.subarray(-2)))).code).toBe(status.INVALID_ARGUMENT);
});
