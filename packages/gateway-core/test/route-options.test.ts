import { expect, test } from 'vitest';
import { principalFromClaims } from '../src/index.ts';
import { moduleOf, start, tokenFor } from './support.ts';

const says = (text: string) => (_request, response) => void response.json(text);

test('a last route takes only what no other route matches', async () => {
  const module = moduleOf([
    { path: '/{endpoint_id}/{part_id}/mcp', last: true, serve: says('last') },
    { path: '/a2a/{*rest}', auth: false, serve: says('wide') },
  ]);
  const { call } = await start({ modules: [module] });
  const token = await tokenFor('alice', '*');
  expect((await call('/a2a/acme/mcp', { token })).body).toBe('wide');
  expect((await call('/other/acme/mcp', { token })).body).toBe('last');
});

test("a route's own headers replace those of a refusal", async () => {
  const errorHeaders = (error, request, publicUrl) => ({
    'WWW-Authenticate': `${error.status} ${publicUrl} ${request.params.name}`,
  });
  const module = moduleOf([{ path: '/guarded/{name}', errorHeaders, serve: says('in') }]);
  const { call, url } = await start({ modules: [module] });
  expect((await call('/guarded/x')).headers['www-authenticate']).toBe(`401 ${url} x`);
});

test.each([
  [undefined, 'admin'],
  [true, 'admin'],
  ['true', 'admin'],
  [false, 'caller'],
  ['false', 'caller'],
  [0, 'caller'],
])('an admin whose mayApprove claim is %j is %s', (mayApprove, role) => {
  const principal = principalFromClaims({ sub: 'alice', role: 'admin', mayApprove });
  expect([principal.role, principal.mayApprove]).toEqual([role, role === 'caller' ? false : undefined]);
});
