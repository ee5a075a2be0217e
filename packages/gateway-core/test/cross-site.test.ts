import { once } from 'node:events';
import cors from 'cors';
import express from 'express';
import { expect, onTestFinished, test } from 'vitest';
import { createRouter } from '../src/index.ts';
import { call, echo, start } from './support.ts';

const page = { origin: 'https://page.example', 'sec-fetch-site': 'cross-site', 'content-type': 'text/plain' };

async function mount(middleware, options) {
  const router = createRouter({ modules: [echo], authenticate: async () => undefined, ...options });
  const server = express().use(middleware).use('/ai', router).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return (body, headers) => call(`http://127.0.0.1:${server.address().port}/ai/json`, { body, headers });
}

test('a write from another site needs a token', async () => {
  const { call, url } = await start({ publicUrl: 'https://agents.example/x' });
  const status = async (headers) => (await call('/json', { body: '{}', headers })).status;
  const refused = [
    page,
    { ...page, 'sec-fetch-site': 'same-site' },
    { ...page, authorization: 'Basic YTpi' },
    { origin: page.origin },
    { origin: 'null' },
    { 'sec-fetch-site': 'cross-site' },
  ];
  const allowed = [
    {},
    { ...page, authorization: 'Bearer x' },
    { ...page, 'x-api-key': 'x' },
    { ...page, 'sec-fetch-site': 'same-origin' },
    { origin: url },
    { origin: 'https://agents.example' },
  ];
  for (const headers of refused) expect([headers, await status(headers)]).toEqual([headers, 403]);
  for (const headers of allowed) expect([headers, await status(headers)]).toEqual([headers, 200]);
  expect((await call('/open', { headers: page })).status).toBe(200);
});

test.each([
  [undefined, 403, 403],
  ['*', 403, 401],
  [['https://other.example'], 403, 403],
  [[page.origin], 200, 401],
])('with the CORS origins %j, such a write gets %i and a wrong login %i', async (corsOrigins, write, login) => {
  const gateway = await start({ corsOrigins });
  expect((await gateway.call('/json', { body: '{}', headers: page })).status).toBe(write);
  expect((await gateway.login('alice', 'wrong', page)).status).toBe(login);
});

test('a router trusts an origin that it, or its app’s CORS, names', async () => {
  const status = async (...setup) => (await (await mount(...setup))('{}', page)).status;
  expect(await status(cors())).toBe(403);
  expect(await status(cors({ origin: true }))).toBe(403);
  expect(await status(cors({ origin: [page.origin], credentials: true }))).toBe(200);
  expect(await status(cors(), { corsOrigins: [page.origin] })).toBe(200);
});

test.each([false, true])('JSON from curl -d survives a form parser (extended: %s), or is refused', async (extended) => {
  const post = await mount(express.urlencoded({ extended }));
  const form = { 'content-type': 'application/x-www-form-urlencoded' };
  const whole = `{\n  "id": 1,\n  "params": {"message": {"role": "{", "parts": [{"text": "Größe [1]"}]}}\n}`;
  expect((await post(whole, form)).body).toEqual({ got: JSON.parse(whole) });
  expect((await post('{"text":"a=b&c"}', form)).body).toEqual({ got: { text: 'a=b&c' } });
  expect((await post('a=1', form)).body).toEqual({ got: { a: '1' } });
  expect((await post('{"text":"%41"}', form)).body.detail).toContain('Content-Type: application/json');
  expect((await post('{"parts":[{}],"a":1}', form)).status).toBe(extended ? 400 : 200);
  expect((await post(whole, { ...form, origin: page.origin })).status).toBe(403);
});
