import { expect, test } from 'vitest';
import {
  bearerToken,
  createLocalProvider,
  createRouter,
  HttpError,
  matchesPartition,
  partitionKey,
  principalFromClaims,
  signToken,
  splitPartition,
} from '../src/index.ts';
import { secret, start, tokenFor } from './support.ts';

test('every refusal for load says when to try again', () => {
  const retryAfter = (status: number, headers?) => new HttpError(status, 'No', { headers }).headers['Retry-After'];
  const asked = [retryAfter(429), retryAfter(503), retryAfter(503, { 'Retry-After': '5' }), retryAfter(403)];
  expect(asked).toEqual(['1', '1', '5', undefined]);
});

test('a partition key joins and splits, up to 128 characters', () => {
  expect(splitPartition(partitionKey('a2a', 'zoë 🚀'))).toEqual({ endpoint: 'a2a', part: 'zoë 🚀' });
  expect(partitionKey('a2a', 'x'.repeat(124))).toHaveLength(128);
  expect(() => partitionKey('a2a', 'x'.repeat(125))).toThrow('127 characters');
  for (const key of ['a2a', 'a#b#c', '#b']) expect(() => splitPartition(key)).toThrow(HttpError);
});

test.each(['', 'a#b', '*', 'a\0', 'a\n', '\x85', '\ud800'])('%j is no half of a partition key', (half) => {
  expect(() => partitionKey(half, 'acme')).toThrow('endpoint id');
  expect(() => partitionKey('a2a', half)).toThrow('part id');
});

test.each([
  ['a2a#acme', true],
  ['a2a#*', true],
  ['*', true],
  ['a2a#ac*', false],
  ['a2a#acm', false],
  ['a2#*', false],
  ['a2a#ACME', false],
  ['acme', false],
])('the pattern %s covers a2a#acme: %s', (pattern, expected) => {
  expect(matchesPartition([pattern], 'a2a#acme')).toBe(expected);
});

test('claims become a principal', () => {
  expect(principalFromClaims({ username: 'u', roles: ['user', 'approver', 'operator'], exp: 5 })).toMatchObject({
    subject: 'u',
    role: 'operator',
    partitions: [],
    expiresAt: 5000,
  });
  expect(principalFromClaims({ sub: 's', username: 'u', role: 'Admin', partitions: 'a#b', agents: 7 })).toMatchObject({
    subject: 's',
    role: 'caller',
    partitions: ['a#b'],
    agents: [],
  });
  expect(principalFromClaims({ sub: 'x'.repeat(256) }).agents).toBeUndefined();
  for (const sub of [undefined, 7, '', 'a\0', '\udc00', 'x'.repeat(257)]) {
    expect(() => principalFromClaims({ sub })).toThrow('well-formed');
  }
});

test('a token reaches its own partitions only', async () => {
  const { call } = await start();
  const token = await tokenFor('alice', 'a2a#acme');
  expect((await call('/a2a/who', { token, headers: { 'part-id': 'acme' } })).body.partition).toBe('a2a#acme');
  expect((await call('/a2a/acme/who', { token, headers: { 'part-id': 'other' } })).body.partition).toBe('a2a#acme');
  expect((await call('/a2a/who', { token, headers: { 'part-id': 'other' } })).status).toBe(403);
  expect((await call('/other/acme/who', { token })).status).toBe(403);
  expect((await call('/a2a%23acme/x/who', { token })).status).toBe(400);
  expect(await call('/a2a/who', { token })).toMatchObject({
    status: 400,
    body: { detail: 'Part-Id header is required to construct partition_key' },
  });
  expect(await call('/a2a/who')).toMatchObject({
    status: 401,
    headers: { 'www-authenticate': 'Bearer' },
    body: { detail: 'Not authenticated' },
  });
  const admin = await signToken({ subject: 'root', role: 'admin' }, { secret });
  expect((await call('/any/thing/who', { token: admin })).status).toBe(200);
});

test('a token with no partitions is told the fix, unless Part-Id is trusted', async () => {
  const token = await tokenFor('alice');
  const refused = await (await start()).call('/a2a/acme/who', { token });
  expect(refused.status).toBe(403);
  expect(refused.body.detail).toContain('"partitions": ["a2a#acme"]');

  const { call, logs } = await start({ trustPartId: true });
  expect(logs).toMatchObject([{ level: 'warn', msg: expect.stringContaining('Part-Id is trusted') }]);
  expect((await call('/a2a/acme/who', { token })).body.principal.partitions).toEqual(['a2a#acme']);
  expect((await call('/a2a/acme/who', { token: await tokenFor('bob', 'a2a#other') })).status).toBe(403);
});

test('further authenticators go in front of the provider', async () => {
  const apiKeys = async (request) => {
    const key = bearerToken(request);
    if (key === 'key_revoked') throw new HttpError(401, 'Revoked');
    return key === 'key_1' ? { subject: 'key', role: 'caller', partitions: ['a2a#acme'] } : undefined;
  };
  const { call } = await start({ authenticate: [apiKeys, (await createLocalProvider({ secret })).authenticate] });
  expect((await call('/me', { token: 'key_1' })).body.subject).toBe('key');
  expect((await call('/me', { token: 'key_revoked' })).body).toEqual({ detail: 'Revoked' });
  expect((await call('/me', { token: await tokenFor('alice') })).body.sub).toBe('alice');
});

test('admission works on bare headers', async () => {
  const { admit } = createRouter({ modules: [], ...(await createLocalProvider({ secret })) });
  const request = Object.freeze({ headers: { authorization: `bearer ${await tokenFor('alice', 'a2a#acme')}` } });
  expect(await admit({ request, endpoint: 'a2a', part: 'acme' })).toMatchObject({ partition: 'a2a#acme' });
  await expect(admit({ request, endpoint: 'a2a', part: 'other' })).rejects.toMatchObject({ status: 403 });
  await expect(admit({ request: { headers: {} } })).rejects.toMatchObject({ status: 401 });
});
