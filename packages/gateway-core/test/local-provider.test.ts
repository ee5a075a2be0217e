import { hashSync } from 'bcryptjs';
import { SignJWT } from 'jose';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createLocalProvider, loadUsers, signToken } from '../src/index.ts';
import { inSeconds, secret, start, unsigned, writeFiles } from './support.ts';

const admin = { username: 'admin', password: 'pässword & more' };
const alice = { username: 'alice', hashed_password: hashSync('wonderland', 4), roles: ['user'] };
const sign = (claims, alg = 'HS256', key = secret) =>
  new SignJWT(claims).setProtectedHeader({ alg }).sign(Buffer.from(key));
const usersFrom = async (content) => loadUsers(`${await writeFiles({ 'users.json': content })}/users.json`);

test('the admin and users log in', async () => {
  const users = await usersFrom(JSON.stringify([{ ...alice, partitions: ['a2a#*'], agents: ['one'] }]));
  const { call, login } = await start(await createLocalProvider({ secret, admin, users }));
  const { body, headers } = await login('admin', admin.password);
  expect([body.token_type, headers['cache-control']]).toEqual(['bearer', 'no-store']);
  expect((await call('/me', { token: body.access_token })).body).toEqual({
    username: 'admin',
    role: 'admin',
    perm: true,
  });

  const token = (await login('alice', 'wonderland')).body.access_token;
  expect((await call('/me?resolved', { token })).body).toEqual({
    subject: 'alice',
    role: 'caller',
    partitions: ['a2a#*'],
    agents: ['one'],
    expiresAt: expect.closeTo(Date.now() + 15 * 60_000, -5),
  });
  for (const name of ['admin', 'nobody']) {
    expect(await login(name, 'wonderland')).toMatchObject({ status: 401, body: { detail: 'Invalid credentials' } });
  }
  expect((await login('alice', admin.password)).status).toBe(401);
  expect((await call('/auth/token', { body: JSON.stringify(admin) })).status).toBe(422);
});

test('a static admin token is handed out, and must be valid', async () => {
  const staticToken = await signToken({ subject: 'ops', role: 'admin', expiresInSeconds: 'never' }, { secret });
  const { login } = await start(await createLocalProvider({ secret, admin: { ...admin, staticToken } }));
  expect((await login('admin', admin.password)).body.access_token).toBe(staticToken);
  await expect(createLocalProvider({ secret: 'other', admin: { ...admin, staticToken } })).rejects.toThrow('signature');
});

test('perm outlasts expiry, and every other doubtful token is refused', async () => {
  const { call } = await start();
  const claims = { username: 'u', exp: inSeconds(60) };
  const forEver = await call('/me?resolved', { token: await sign({ username: 'u', perm: true, exp: 1 }) });
  expect(forEver.body).toEqual({ subject: 'u', role: 'caller', partitions: [] });
  for (const [token, reason] of [
    [await sign({ ...claims, exp: inSeconds(-1) }), 'it has expired'],
    [await sign({ username: 'u' }), 'it has no expiry'],
    [await sign({ username: 'u', perm: 'false' }), 'it has no expiry'],
    [await sign({ ...claims, nbf: inSeconds(600) }), 'jwt not active'],
    [await sign(claims, 'HS256', 'another secret'), 'invalid signature'],
    [await sign(claims, 'HS512'), 'invalid algorithm'],
    [unsigned(claims), 'jwt signature is required'],
    [`${unsigned(claims).split('.')[0]}.bm90IGpzb24.eA`, 'jwt malformed'],
    ['nonsense', 'jwt malformed'],
  ]) {
    expect(await call('/me', { token })).toMatchObject({ status: 401, body: { detail: `Invalid JWT (${reason})` } });
  }
});

test('a token that was accepted is refused once it has expired', async () => {
  onTestFinished(() => void vi.useRealTimers());
  const { call } = await start();
  const token = await sign({ username: 'u', exp: inSeconds(60) });
  expect((await call('/me', { token })).status).toBe(200);
  vi.setSystemTime(Date.now() + 61_000);
  expect((await call('/me', { token })).body).toEqual({ detail: 'Invalid JWT (it has expired)' });
});

test.each(['HS384', 'HS512'])('%s signs and verifies', async (algorithm) => {
  const { call } = await start(await createLocalProvider({ secret, algorithm }));
  expect((await call('/me', { token: await signToken({ subject: 'u' }, { secret, algorithm }) })).status).toBe(200);
  expect((await call('/me', { token: await signToken({ subject: 'u' }, { secret }) })).status).toBe(401);
});

test('bad options are refused at once', async () => {
  await expect(createLocalProvider({ secret: '' })).rejects.toThrow('empty');
  await expect(createLocalProvider({ secret, algorithm: 'none' })).rejects.toThrow('HS256');
  await expect(signToken({ subject: 'u', partitions: ['acme'] }, { secret })).rejects.toThrow('a2a#acme');
});

test('only failed logins are throttled, by name and address, then by address', async () => {
  const { login } = await start({
    ...(await createLocalProvider({ secret, admin })),
    loginLimit: { limit: 2 },
    trustProxy: 1,
  });
  const statuses = async (logins) => (await Promise.all(logins)).map(({ status }) => status).sort();
  for (let turn = 0; turn < 12; turn++) expect((await login('admin', admin.password)).status).toBe(200);
  expect(await statuses([1, 2, 3].map(() => login('admin', 'guess')))).toEqual([401, 401, 429]);
  expect((await login('admin', admin.password)).status).toBe(429);
  expect((await login('admin', admin.password, { 'x-forwarded-for': '192.0.2.9' })).status).toBe(200);
  expect(await statuses([...'abcdefghi'].map((name) => login(name, 'guess')))).toEqual([...Array(8).fill(401), 429]);
});

test('users.json loads as Windows saves it', async () => {
  const saved = `\uFEFF${JSON.stringify([{ ...alice, username: 'zoë' }], null, '\t').replaceAll('\n', '\r\n')}`;
  expect(await usersFrom(saved)).toEqual([{ username: 'zoë', passwordHash: alice.hashed_password, roles: ['user'] }]);
});

test.each([
  [[{ ...alice, hashed_password: 'hunter2' }], /users\.json:4: hashed_password: Use a bcrypt hash[^\n]*\$\.$/],
  [[{ ...alice, partitions: ['acme'] }], /users\.json:9: partitions: Write each like/],
  [[alice, alice], /users\.json:9: "alice" is listed twice/],
  [alice, /users\.json:1: The file must hold a list/],
])('a mistake in users.json is reported with its line (%#)', async (content, message) => {
  await expect(usersFrom(JSON.stringify(content, null, 2))).rejects.toThrow(message);
});

test('during a rotation, tokens of either secret work, and the first signs', async () => {
  const otherSecret = 'the secret of last month';
  const { call, login } = await start(await createLocalProvider({ secret, otherSecret, admin }));
  const status = async (key, exp = inSeconds(60)) =>
    (await call('/me', { token: await sign({ sub: 'alice', exp }, 'HS256', key) })).status;
  expect([await status(secret), await status(otherSecret), await status('a third')]).toEqual([200, 200, 401]);
  expect(await status(otherSecret, inSeconds(-60))).toBe(401);
  const after = await start(await createLocalProvider({ secret }));
  const token = (await login('admin', admin.password)).body.access_token;
  expect((await after.call('/me', { token })).status).toBe(200);
});
