import { createHmac, createPublicKey } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { startLocalIssuer } from '@a2a-gateway/testbed/oidc/local-issuer';
import { generateKeyPair, SignJWT } from 'jose';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createCognitoProvider, createOidcProvider } from '../src/index.ts';
import { captureLogs, inSeconds, start, unsigned } from './support.ts';

const issuer = await startLocalIssuer();
afterAll(() => issuer.close());

const pool = { userPoolId: 'eu-west-1_Pool1', clientId: 'client', jwksUrl: `${issuer.url}/jwks`, endpoint: issuer.url };
const oidc = {
  create: (options) => createOidcProvider({ issuer: issuer.url, audience: 'gateway', ...options }),
  claims: { sub: 'alice', iss: issuer.url, aud: 'gateway' },
  otherAudience: { aud: 'another-app' },
};
const cognito = {
  create: (options) => createCognitoProvider({ ...pool, ...options }),
  claims: { sub: 'alice', iss: `${issuer.url}/${pool.userPoolId}`, token_use: 'access', client_id: 'client' },
  otherAudience: { client_id: 'another-app', aud: 'client' },
};

async function resolve(provider, options, claims) {
  const { call } = await start(await provider.create(options));
  return (await call('/me?resolved', { token: await issuer.token({ ...provider.claims, ...claims }) })).body;
}

describe.each(Object.entries({ oidc, cognito }))('%s', (_name, { create, claims, otherAudience }) => {
  async function startWith(options) {
    const { call } = await start(await create(options));
    return async (token) => (await call('/me', { token: await token })).status;
  }

  test('refuses expired, unsigned, forged, wrong-audience and wrong-algorithm tokens', async () => {
    const status = await startWith();
    const [jwk] = (await (await fetch(pool.jwksUrl)).json()).keys;
    const publicPem = createPublicKey({ key: jwk, format: 'jwk' }).export({ type: 'spki', format: 'pem' });
    const fresh = { ...claims, exp: inSeconds(60) };
    const forge = (alg, key) => new SignJWT(fresh).setProtectedHeader({ alg, kid: jwk.kid }).sign(key);
    expect(await status(issuer.token(claims))).toBe(200);
    const refused = [
      issuer.token({ ...claims, exp: inSeconds(-1), perm: true }),
      issuer.token({ ...claims, exp: undefined }),
      issuer.token({ ...claims, iss: 'https://elsewhere.example' }),
      issuer.token({ ...claims, ...otherAudience }),
      issuer.token({ ...claims, aud: undefined, client_id: undefined }),
      unsigned(fresh),
      forge('HS256', Buffer.from(publicPem)),
      forge('RS256', (await generateKeyPair('RS256')).privateKey),
      forge('ES256', (await generateKeyPair('ES256')).privateKey),
      'nonsense',
    ];
    expect(await Promise.all(refused.map(status))).toEqual(refused.map(() => 401));
  });

  test('follows a rotation, and unknown keys share a fetch', async () => {
    const status = await startWith();
    expect(await status(issuer.token(claims))).toBe(200);
    const rotated = await issuer.token(claims, await issuer.addKey());
    const madeUp = (kid) => `${Buffer.from(JSON.stringify({ alg: 'RS256', kid })).toString('base64url')}.e30.eA`;
    const before = issuer.keyFetches;
    const statuses = await Promise.all([rotated, ...[...'abcdefghij'].map(madeUp)].map(status));
    expect(statuses).toEqual([200, ...Array(10).fill(401)]);
    expect(issuer.keyFetches - before).toBeLessThanOrEqual(2);
  });

  test('rides out an outage on cached keys, then answers 503 until the issuer is back', async () => {
    onTestFinished(() => {
      issuer.down = false;
      vi.useRealTimers();
    });
    const status = await startWith({ jwksCacheSeconds: 60 });
    const token = await issuer.token(claims);
    expect(await status(token)).toBe(200);
    issuer.down = true;
    expect(await status(token)).toBe(200);
    vi.setSystemTime(Date.now() + 61_000);
    expect(await status(token)).toBe(503);
    issuer.down = false;
    expect(await status(token)).toBe(200);
  });
});

describe('oidc', () => {
  test('accepts a token from the token endpoint, and one signed with an EC key', async () => {
    const kid = await issuer.addKey('ES256');
    const { call, login } = await start({ login: undefined, ...(await oidc.create({ audience: ['x', 'gateway'] })) });
    const form = { grant_type: 'authorization_code', code: 'code', client_id: 'gateway' };
    const issued = await (
      await fetch(`${issuer.url}/token`, { method: 'POST', body: new URLSearchParams(form) })
    ).json();
    expect((await call('/me', { token: issued.id_token })).body).toMatchObject({ iss: issuer.url, aud: 'gateway' });
    expect((await call('/me', { token: await issuer.token(oidc.claims, kid) })).status).toBe(200);
    expect((await login('alice', 'password')).status).toBe(404);
  });

  test('checks a token signed with EdDSA as strictly as any other', async () => {
    const kid = await issuer.addKey('EdDSA');
    const { call } = await start(await oidc.create());
    const status = async (token) => (await call('/me', { token: await token })).status;
    const signed = (claims) => issuer.token({ ...oidc.claims, ...claims }, kid);
    const { privateKey } = await generateKeyPair('EdDSA');
    const forged = new SignJWT({ ...oidc.claims, exp: inSeconds(60) }).setProtectedHeader({ alg: 'EdDSA', kid });
    expect(await status(signed())).toBe(200);
    const wrong = [{ aud: 'x' }, { iss: 'x' }, { exp: inSeconds(-1) }, { exp: undefined }, { nbf: inSeconds(99) }];
    for (const token of [...wrong.map(signed), forged.sign(privateKey)]) expect(await status(token)).toBe(401);
  });

  test.each(['scp', 'scope'])('reads roles and groups from a space-separated %s, and no other claim', async (name) => {
    const claims = { [name]: 'openid approver sales', roles: 'not admin' };
    const groups = { sales: { partitions: ['a2a#sales'] } };
    expect((await resolve(oidc, { claims: { roles: name } }, claims)).role).toBe('approver');
    expect(await resolve(oidc, { claims: { groups: name }, groups }, claims)).toMatchObject({
      role: 'caller',
      partitions: ['a2a#sales'],
    });
  });

  test('reads renamed claims and groups', async () => {
    const options = {
      claims: { roles: 'realm_access.roles', partitions: 'https://example.com/partitions' },
      groups: { sales: { partitions: ['a2a#sales'] } },
    };
    const claims = {
      role: 'admin',
      realm_access: { roles: ['approver'] },
      'https://example.com/partitions': ['a2a#acme'],
      groups: ['sales', 'admin', 'constructor'],
    };
    expect(await resolve(oidc, options, claims)).toMatchObject({
      role: 'approver',
      partitions: ['a2a#acme', 'a2a#sales'],
    });
  });

  test('needs an audience, and logs an issuer that is spelt differently', async () => {
    await expect(oidc.create({ audience: '' })).rejects.toThrow('audience');
    const { logs, logger } = captureLogs();
    expect((await resolve(oidc, { issuer: `${issuer.url}/`, logger })).detail).toContain('cannot be fetched');
    expect(logs[0].error.message).toContain(`Set the issuer to ${issuer.url},`);
  });
});

describe('cognito', () => {
  test('checks token_use, and takes an ID token by its audience', async () => {
    expect((await resolve(cognito, {}, { token_use: 'refresh' })).detail).toContain('token_use');
    expect((await resolve(cognito, {}, { token_use: 'id', aud: 'other' })).detail).toContain('another app client');
    expect((await resolve(cognito, {}, { token_use: 'id', aud: 'client' })).subject).toBe('alice');
  });

  test('accepts both of a pool’s issuers, each with its own keys, and no other pool’s', async () => {
    const keys = await (await fetch(pool.jwksUrl)).text();
    const fetched = vi.spyOn(globalThis, 'fetch').mockImplementation(async () => new Response(keys));
    onTestFinished(() => fetched.mockRestore());
    const subject = async (iss) =>
      (await resolve(cognito, { endpoint: undefined, jwksUrl: undefined }, { iss })).subject;
    for (const host of ['cognito-idp', 'issuer-cognito-idp']) {
      const iss = `https://${host}.eu-west-1.amazonaws.com/${pool.userPoolId}`;
      expect(await subject(iss)).toBe('alice');
      expect(fetched.mock.lastCall[0]).toBe(`${iss}/.well-known/jwks.json`);
      expect(await subject(`${iss}x`)).toBeUndefined();
    }
  });

  test('only groups grant roles and partitions', async () => {
    const claims = { 'cognito:groups': ['operator', 'a2a#acme', 'finance'], role: 'admin', partitions: ['*'] };
    expect(await resolve(cognito, {}, claims)).toMatchObject({ role: 'operator', partitions: ['a2a#acme'] });
    const groups = { finance: { role: 'approver', partitions: ['a2a#books'] } };
    expect(await resolve(cognito, { groups }, claims)).toMatchObject({ role: 'approver', partitions: ['a2a#books'] });
    await expect(cognito.create({ groups: { x: { partitions: ['books'] } } })).rejects.toThrow('a2a#acme');
  });

  // The emulator in the live test checks no secret hash and gives few of these replies.
  test.each([
    [{ AuthenticationResult: { AccessToken: 'token' } }, 200],
    [{ __type: 'NotAuthorizedException', message: 'Incorrect username or password.' }, 401],
    [{ ChallengeName: 'SOFTWARE_TOKEN_MFA' }, 401],
    [{ __type: 'UserNotConfirmedException' }, 403],
    [{ __type: 'NotAuthorizedException', message: 'Unable to verify secret hash for client client' }, 502],
    [{ __type: 'InternalErrorException' }, 502],
    [undefined, 502],
  ])('a login answered with %j gives %i', async (reply, expected) => {
    let sent = {};
    const server = createServer(async (request, response) => {
      sent = await json(request);
      response.writeHead(reply?.__type ? 400 : 200).end(JSON.stringify(reply));
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const endpoint = `http://127.0.0.1:${server.address().port}`;
    const { login } = await start(await cognito.create({ endpoint, clientSecret: 'shh' }));
    expect((await login('alice', 'pw')).status).toBe(expected);
    expect(sent.AuthParameters).toEqual({
      USERNAME: 'alice',
      PASSWORD: 'pw',
      SECRET_HASH: createHmac('sha256', 'shh').update('aliceclient').digest('base64'),
    });
  });
});
