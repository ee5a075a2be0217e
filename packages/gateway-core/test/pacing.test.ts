import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createMemoryBudget } from '../src/index.ts';
import { moduleOf, start, tokenFor } from './support.ts';

const token = await tokenFor('alice', 'a2a#*');
const MB = 1_000_000;

/** Numbers the turns of the event loop. */
function countTurns() {
  const clock = { turn: 0 };
  let next = setImmediate(function tick() {
    clock.turn++;
    next = setImmediate(tick);
  });
  onTestFinished(() => clearImmediate(next));
  return clock;
}

const serving = (serve, fields) =>
  start({ modules: [moduleOf([{ path: '/{endpoint_id}/{part_id}/go', methods: ['GET', 'POST'], serve }], fields)] });

test('a partition’s requests start one a turn, and another partition’s does not wait behind them', async () => {
  const { gateway } = await serving(() => {});
  const clock = countTurns();
  const request = { headers: { authorization: `Bearer ${token}` } };
  const enter = (part) => gateway.admit({ request, endpoint: 'a2a', part }).then(() => clock.turn);
  const [quiet, ...loud] = (await Promise.all([...Array(50).fill('loud'), 'quiet'].map(enter))).toReversed();
  expect(new Set(loud).size).toBe(50);
  expect(quiet).toBe(Math.min(...loud));
});

test('a crowd of new connections is accepted ahead of its requests, so one behind it does not wait for them all', async () => {
  const served = [];
  const { url } = await serving((request, response) => {
    served.push(request.params.part_id);
    response.json({});
  });
  for (const part of [...Array(100).fill('loud'), 'quiet']) {
    const socket = connect(Number(new URL(url).port), '127.0.0.1');
    onTestFinished(() => void socket.destroy());
    socket.write(`GET /a2a/${part}/go HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer ${token}\r\n\r\n`);
  }
  await expect.poll(() => served, { timeout: 10_000 }).toHaveLength(101);
  expect(served.indexOf('quiet')).toBeLessThan(20);
});

test('refusals of strangers are paced too', async () => {
  const { gateway } = await serving(() => {});
  const clock = countTurns();
  const knock = () => gateway.admit({ request: { headers: {} } }).catch(() => clock.turn);
  expect(new Set(await Promise.all(Array.from({ length: 20 }, knock))).size).toBe(20);
});

test('large replies that are ready together are written in different turns', async () => {
  const ready = Promise.withResolvers<void>();
  const clock = countTurns();
  const turns = [];
  let entered = 0;
  const { call } = await serving(async (_request, response, { reserveReply }) => {
    if (++entered === 5) ready.resolve();
    await ready.promise;
    await reserveReply('x'.repeat(MB));
    turns.push(clock.turn);
    response.json({});
  });
  await Promise.all(Array.from({ length: 5 }, () => call('/a2a/acme/go', { token })));
  expect(new Set(turns).size).toBe(5);
});

test.each(['/a2a/acme/go', '/nowhere'])(
  'a refused upload to %s is read to its end, a little in each turn',
  async (path) => {
    const { url, server } = await serving(() => {});
    const socket = connect(Number(new URL(url).port), '127.0.0.1');
    onTestFinished(() => void socket.destroy());
    const [accepted] = await once(server, 'connection');
    let [read, most] = [0, 0];
    let next = setImmediate(function look() {
      [read, most] = [accepted.bytesRead, Math.max(most, accepted.bytesRead - read)];
      next = setImmediate(look);
    });
    onTestFinished(() => clearImmediate(next));
    socket.write(`POST ${path} HTTP/1.1\r\nHost: x\r\nContent-Length: ${20 * MB}\r\n\r\n`);
    socket.write(Buffer.alloc(20 * MB));
    socket.write('GET /health HTTP/1.1\r\nHost: x\r\n\r\n');
    let replies = '';
    socket.on('data', (chunk) => (replies += chunk));
    await expect.poll(() => replies).toMatch(/^HTTP\/1.1 40[14].*HTTP\/1.1 200/s);
    expect(most).toBeLessThan(0.5 * MB);
  },
);

test('a stream that is cut off for another’s sake closes at once', async () => {
  const memory = createMemoryBudget({ bytes: 45 * MB });
  const streams = [];
  const { url } = await serving((_request, _response, { openStream }) => void streams.push(openStream()), { memory });
  for (let count = 0; count < 2; count++)
    await fetch(`${url}/a2a/acme/go`, { headers: { authorization: `Bearer ${token}` } });
  const frame = 'x'.repeat(12 * MB);
  streams[0].send(frame);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3000 });
  onTestFinished(() => void vi.useRealTimers());
  streams[1].send(frame);
  expect(streams.map(({ closed }) => closed)).toEqual([true, false]);
});
