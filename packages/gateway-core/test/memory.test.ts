import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { json, text } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createMemoryBudget } from '../src/index.ts';
import { moduleOf, start, tokenFor } from './support.ts';

const MB = 1_000_000;
const token = await tokenFor('alice', 'a2a#*');
/** More than a socket's buffers take. */
const large = 'x'.repeat(12 * MB);

async function serve(bytes, limits) {
  const memory = createMemoryBudget({ bytes });
  const state = { entered: 0, gate: undefined, streams: [] };
  const upload = async (_request, response, { readJson }) => {
    state.entered++;
    const { length } = await readJson();
    await state.gate;
    response.json({ length });
  };
  const read = (_request, response, { reserveReply }) => {
    reserveReply({ large });
    response.end(large);
  };
  const routes = Object.entries({
    upload,
    read,
    write: (_request, response) => void response.end(large),
    stream: (_request, _response, context) => void state.streams.push(context.openStream()),
  }).map(([name, serve]) => ({ path: `/{endpoint_id}/{part_id}/${name}`, methods: ['GET', 'POST'], serve }));
  routes.push({ path: '/{endpoint_id}/{part_id}/open', methods: ['POST'], auth: false, serve: upload });
  const running = await start({ modules: [moduleOf(routes, { memory })], limits, closeTimeoutMs: 1 });

  /** The request stays unfinished, and its response unread. */
  function begin(path, headers, method = 'POST') {
    const sent = request(`${running.url}/a2a/${path}`, {
      method,
      headers: { authorization: `Bearer ${token}`, ...headers },
    });
    onTestFinished(() => void sent.destroy());
    const response = new Promise((resolve) => sent.on('response', resolve).on('error', resolve));
    sent.flushHeaders();
    return Object.assign(sent, { response });
  }
  return {
    ...running,
    state,
    begin,
    held: memory.heldBytes,
    fill: () => memory.hold('a2a#acme', bytes),
    get: (path) => begin(path, {}, 'GET').end().response,
    post: (path, length) => running.call(`/a2a/${path}`, { token, body: JSON.stringify('x'.repeat(length)) }),
  };
}

test('unfinished uploads fill their own share only, and small bodies still get through', async () => {
  const { begin, post, held, state } = await serve(9 * MB);
  const uploads = Array.from({ length: 10 }, () => begin('acme/upload', { 'content-length': MB }));
  await expect.poll(() => state.entered).toBe(10);
  expect(held()).toBe(6 * MB);
  expect(await post('acme/upload', 70_000)).toMatchObject({ status: 429, headers: { 'retry-after': '1' } });
  expect((await post('acme/upload', 60_000)).body).toEqual({ length: 60_000 });
  expect((await post('quiet/upload', 500_000)).status).toBe(200);
  for (const upload of uploads) upload.destroy();
  await expect.poll(held).toBe(0);
});

test('strangers share one allowance, whichever partitions they name', async () => {
  const { begin, post, held, state } = await serve(9 * MB);
  for (const part of ['a', 'b', 'c', 'd']) begin(`${part}/open`, { 'content-length': MB });
  await expect.poll(() => state.entered).toBe(4);
  expect(held()).toBe(6 * MB);
  expect((await post('e/open', 10)).status).toBe(429);
  expect((await post('a/upload', 500_000)).status).toBe(200);
});

test('a body of unknown length draws as it arrives, and a wide one for its items', async () => {
  const { begin, call, fill, held, state } = await serve(30 * MB);
  const chunked = begin('acme/upload');
  for (const piece of ['"', 'x'.repeat(200_000), 'y']) chunked.write(piece);
  await expect.poll(held).toBe(3 * 200_002);
  expect(await json(await chunked.end('"').response)).toEqual({ length: 200_001 });

  const gate = Promise.withResolvers();
  state.gate = gate.promise;
  const wide = call('/a2a/acme/upload', { token, body: JSON.stringify(Array(50_000).fill([])) });
  await expect.poll(held).toBeGreaterThan(8 * MB);
  gate.resolve();
  await wide;

  fill();
  const refused = begin('acme/upload');
  refused.write('x'.repeat(200_000));
  expect((await refused.response).statusCode).toBe(429);
});

test('a partition’s wide bodies take turns, and hold up neither its small ones nor another partition', async () => {
  const { call, post, held, state } = await serve(900 * MB);
  onTestFinished(() => void vi.useRealTimers());
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const parsed = [];
  const wide = (part) =>
    call(`/a2a/${part}/upload`, { token, body: JSON.stringify(Array(90_000).fill(0)) }).then(() => parsed.push(part));
  await wide('acme');
  const waiting = [wide('acme'), wide('acme')];
  while (held() < 2 * 90_000 * 80) await nextTurn();
  await Promise.all([wide('quiet'), post('acme/upload', 100)]);
  expect([state.entered, parsed]).toEqual([5, ['acme', 'quiet']]);
  await vi.advanceTimersByTimeAsync(400);
  await Promise.race(waiting);
  expect(parsed).toHaveLength(3);
  await vi.advanceTimersByTimeAsync(400);
  await Promise.all(waiting);
});

test('lists nested without a comma count as items', async () => {
  const { call } = await serve(90 * MB, { jsonItems: 10 });
  const status = async (body) => (await call('/a2a/acme/upload', { token, body })).status;
  expect(await status('[[[[[[]]]]],[[[[[]]]]]]')).toBe(200);
  expect(await status('[[[[[[]]]]],[[[[[[]]]]]]]')).toBe(413);
});

test('hanging up frees nothing while the body is still in use', async () => {
  const { begin, held, state, logs } = await serve(90 * MB);
  const gate = Promise.withResolvers();
  state.gate = gate.promise;
  const sent = begin('acme/upload', { 'content-length': MB }).end(`"${'x'.repeat(MB - 2)}"`);
  await expect.poll(held).toBeGreaterThan(3 * MB);
  sent.destroy();
  await expect.poll(() => logs).toMatchObject([{ aborted: true }]);
  expect(held()).toBeGreaterThan(3 * MB);
  gate.resolve();
  await expect.poll(held).toBe(0);
});

test('a stalled upload and an unread reply are cut off', async () => {
  const { begin, get, held } = await serve(90 * MB, { streamStallMs: 200 });
  const [upload, reply] = [begin('acme/upload', { 'content-length': MB }), await get('acme/write')];
  expect(held()).toBeGreaterThanOrEqual(24 * MB);
  expect((await upload.response).statusCode).toBe(408);
  await expect.poll(held).toBe(0);
  await expect(text(reply)).rejects.toThrow('aborted');
});

test('unread replies fill their share, past which a read is refused before it is written', async () => {
  const { get, held } = await serve(90 * MB);
  const replies = await Promise.all(Array.from({ length: 6 }, () => get('acme/read')));
  expect(replies.map(({ statusCode }) => statusCode).sort()).toEqual([200, 200, 429, 429, 429, 429]);
  expect((await text(await get('quiet/read'))).length).toBe(large.length);
  await Promise.all(replies.map((reply) => text(reply)));
  await expect.poll(held).toBe(0);
});

test('a reply that cannot be refused gets through a full partition, in the place of one that nobody reads', async () => {
  const { get, fill, held, logs } = await serve(90 * MB);
  onTestFinished(() => void vi.useRealTimers());
  vi.setSystemTime(Date.now());
  fill();
  const first = await get('acme/write');
  await get('acme/write');
  expect(held()).toBeLessThan(115 * MB);
  vi.setSystemTime(Date.now() + 2000);
  expect((await text(await get('acme/write'))).length).toBe(large.length);
  await expect(text(first)).rejects.toThrow('aborted');
  expect(logs.filter(({ msg }) => msg.startsWith('cut off'))).toHaveLength(2);
});

test('streams draw for themselves and for what is unread', async () => {
  const { get, begin, fill, held, state } = await serve(90 * MB);
  const readers = await Promise.all(Array.from({ length: 5 }, () => get('acme/stream')));
  const idle = held();
  expect(idle).toBe(5 * 28 * 1024);
  for (const stream of state.streams) stream.send(large);
  expect(state.streams.map(({ closed }) => closed)).toEqual([false, false, true, true, true]);
  for (const reader of readers) reader.on('error', () => {}).resume();
  await expect.poll(held).toBe((idle * 2) / 5);

  fill();
  expect((await get('acme/stream')).statusCode).toBe(429);
  expect((await begin('acme/stream').end().response).statusCode).toBe(200);
});

test('pipelined requests are served in turn, and leave nothing behind', async () => {
  const { port, held, gateway } = await serve(90 * MB);
  const pipeline = (path, count) => {
    const socket = connect(port, '127.0.0.1').on('error', () => {});
    socket.write(`GET /a2a/acme/${path} HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer ${token}\r\n\r\n`.repeat(count));
    return socket;
  };
  let replies = '';
  const inTurn = pipeline('upload', 20).on('data', (data) => (replies += data));
  await expect.poll(() => replies.split('HTTP/1.1 400').length - 1).toBe(20);
  inTurn.destroy();

  const streams = pipeline('stream', 20);
  await once(streams, 'data');
  expect(gateway.openStreams()).toBe(1);
  streams.destroy();
  await new Promise((closed) => pipeline('stream', 200).resume().on('close', closed));
  await expect.poll(() => [gateway.openStreams(), held()]).toEqual([0, 0]);
});
