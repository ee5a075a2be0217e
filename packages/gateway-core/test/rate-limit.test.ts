import { afterEach, expect, test, vi } from 'vitest';
import { createRouter } from '../src/index.ts';
import { captureLogs, start, tokenFor } from './support.ts';

afterEach(() => vi.useRealTimers());

function sharedCounter() {
  const counts = new Map();
  return vi.fn(async (key, amount, windowMs) => {
    counts.set(key, (counts.get(key) ?? 0) + amount);
    return { count: counts.get(key), resetsInMs: windowMs };
  });
}

function replica(rateLimit, logger) {
  const { admit } = createRouter({ modules: [], authenticate: [], rateLimit, logger });
  return (address = '192.0.2.1') =>
    admit({ request: { headers: {} }, auth: false, address }).then(
      () => 200,
      (error) => error.status,
    );
}

async function inTurn(times, send) {
  const statuses = [];
  for (let index = 0; index < times; index++) statuses.push(await send(index));
  return statuses;
}

const passed = (statuses) => statuses.filter((status) => status === 200).length;

test('floods from one address leave other tenants and the probes alone', async () => {
  const { call, gateway } = await start({ rateLimit: { limit: 2 } });
  const flood = (path, token) => inTurn(3, async () => (await call(path, { token })).status);
  const [acme, other] = [await tokenFor('alice', 'a2a#acme'), await tokenFor('alice', 'a2a#other')];
  expect(await flood('/a2a/other/who', 'forged')).toEqual([401, 401, 429]);
  expect(await flood('/a2a/other/who', acme)).toEqual([403, 403, 429]);
  expect(await flood('/a2a/acme/who', acme)).toEqual([200, 200, 429]);
  expect(await flood('/a2a/other/who', other)).toEqual([200, 200, 429]);
  expect(await flood('/me', other)).toEqual([200, 200, 429]);
  expect([await flood('/health'), await flood('/ready')].flat()).toEqual(Array(6).fill(200));
  const refused = await call('/open');
  expect(refused.body).toEqual({ detail: 'Rate limit exceeded' });
  expect(Number(refused.headers['retry-after'])).toBeGreaterThan(0);
  const request = { headers: { authorization: `Bearer ${acme}` } };
  await expect(gateway.admit({ request, endpoint: 'a2a', part: 'acme' })).rejects.toMatchObject({ status: 429 });
});

test.each([
  [false, [200, 429]],
  [1, [200, 200]],
])('with trustProxy %s, two forwarded addresses get %j', async (trustProxy, expected) => {
  const { call } = await start({ rateLimit: { limit: 1 }, trustProxy });
  const from = async (index) => (await call('/open', { headers: { 'x-forwarded-for': `192.0.2.${index}` } })).status;
  expect(await inTurn(2, from)).toEqual(expected);
});

test.each([
  ['2001:db8::1', '2001:DB8:0:0:ffff::2', 429],
  ['2001:db8::1', '2001:db8:0:1::1', 200],
  ['::ffff:192.0.2.1', '192.0.2.1:5000', 429],
  ['::ffff:192.0.2.1', '::ffff:192.0.2.2', 200],
])('after %s, %s gets %i', async (first, second, expected) => {
  const send = replica({ limit: 1 });
  expect([await send(first), await send(second)]).toEqual([200, expected]);
});

test('the allowance returns with the next window', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const send = replica({ limit: 25, windowMs: 1000 });
  expect(passed(await inTurn(30, () => send()))).toBe(25);
  vi.advanceTimersByTime(999);
  expect(await send()).toBe(429);
  vi.advanceTimersByTime(1);
  expect(passed(await inTurn(30, () => send()))).toBe(25);
});

test('replicas share one limit, in turn or at once', async () => {
  for (const run of [inTurn, (length, send) => Promise.all(Array.from({ length }, (_, index) => send(index)))]) {
    const counter = sharedCounter();
    const replicas = [1, 2, 3].map(() => replica({ limit: 100, counter }));
    expect(passed(await run(600, (index) => replicas[index % 3]()))).toBe(100);
  }
});

test('the counter is seldom asked far below the limit, and never past it', async () => {
  const counter = sharedCounter();
  const send = replica({ limit: 1000, counter });
  await inTurn(100, () => send());
  expect(counter).toHaveBeenCalledTimes(1);
  await inTurn(900, () => send());
  counter.mockClear();
  expect(passed(await inTurn(100, () => send()))).toBe(0);
  expect(counter).not.toHaveBeenCalled();
});

test.each([
  ['fails', () => Promise.reject(new Error('down'))],
  ['hangs', () => new Promise(() => {})],
])('when the counter %s, each process counts alone', async (_name, counter) => {
  const { logs, logger } = captureLogs();
  const send = replica({ limit: 5, counter }, logger);
  expect(await inTurn(6, () => send())).toEqual([200, 200, 200, 200, 200, 429]);
  expect(logs).toMatchObject([{ level: 'warn' }]);
});

test('failed logins are counted across replicas', async () => {
  const options = { rateLimit: { limit: 1000, counter: sharedCounter() }, loginLimit: { limit: 3 } };
  const replicas = [await start(options), await start(options)];
  const guess = async (index) => (await replicas[index % 2].login('alice', 'guess')).status;
  expect(await inTurn(5, guess)).toEqual([401, 401, 401, 429, 429]);
});
