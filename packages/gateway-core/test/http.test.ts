import { once } from 'node:events';
import { request } from 'node:http';
import express from 'express';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createRouter } from '../src/index.ts';
import { call, describeRequest, echo, moduleOf, start, tokenFor } from './support.ts';

const says = (text) => (_request, response) => void response.send(text);
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

test('literal routes win over parameters, whichever module comes first', async () => {
  const open = (path, serve) => ({ path, auth: false, serve });
  const { call } = await start({
    modules: [
      moduleOf([
        open('/{endpoint_id}/{part_id}/tasks/{id}', says('get')),
        open('/{endpoint_id}/{part_id}/tasks/{id}:subscribe', describeRequest),
        open('/{endpoint_id}/a2a', says('a2a')),
      ]),
      moduleOf([open('/console/{*file}', describeRequest), open('/metrics', says('metrics'))]),
    ],
  });
  expect((await call('/metrics/')).body).toBe('metrics');
  expect((await call('/console')).body.params).toEqual({ file: '' });
  expect((await call('/console/a2a')).body.params).toEqual({ file: 'a2a' });
  expect((await call('/console/a/tasks/x%20y.js')).body.params).toEqual({ file: 'a/tasks/x y.js' });
  expect((await call('/ep/a2a/?q=1', { headers: { 'part-id': 'p' } })).body).toBe('a2a');
  expect((await call('/ep/p/tasks/7')).body).toBe('get');
  expect((await call('/ep/p/tasks/7:subscribe')).body.params.id).toBe('7');
  expect((await call('/ep/p/tasks/%E0%A4')).status).toBe(400);
});

test('unknown paths and methods get JSON, and replies name no framework', async () => {
  const { call } = await start();
  expect(await call('/nothing')).toMatchObject({ status: 404, body: { detail: 'Not Found' } });
  expect(await call('/open', { method: 'DELETE' })).toMatchObject({ status: 405, headers: { allow: 'GET, HEAD' } });
  expect(await call('/health', { method: 'POST' })).toMatchObject({ status: 405, headers: { allow: 'GET, HEAD' } });
  const { status, headers } = await call('/open', { method: 'HEAD' });
  expect([status, headers.etag, headers['x-powered-by']]).toEqual([200, undefined, undefined]);
});

test('a route adds its own fields to the gateway’s refusals', async () => {
  const errorFields = ({ status }) => ({ error: `E${status}` });
  const { call } = await start({ modules: [moduleOf([{ path: '/own', errorFields, serve: says('') }])] });
  expect((await call('/own')).body).toEqual({ error: 'E401', detail: 'Not authenticated' });
});

test('a body is JSON whatever its type, and malformed differs from past a limit', async () => {
  const { call } = await start({ limits: { bodyBytes: 100, jsonDepth: 3 } });
  const status = async (body, headers) => (await call('/json', { body, headers })).status;
  expect((await call('/json', { body: '\uFEFF{"a":"[[[[\\"[[[["}' })).body).toEqual({ got: { a: '[[[["[[[[' } });
  expect(await status(`"${'x'.repeat(98)}"`)).toBe(200);
  expect(await status(`"${'x'.repeat(99)}"`)).toBe(413);
  expect(await status(`"${'x'.repeat(98)}"`, { 'transfer-encoding': 'chunked' })).toBe(200);
  expect(await status(nested(3))).toBe(200);
  expect(await status(nested(4))).toBe(413);
  expect(await status(`["\\\\",${nested(3)}]`)).toBe(413);
  for (const body of ['', '{', Buffer.from([0x22, 0xff, 0x22])]) expect(await status(body)).toBe(400);
  expect(await status('{}', { 'content-encoding': 'gzip' })).toBe(415);
});

test.each([{}, { 'content-length': 1e9 }])(
  'an upload past the limit is refused before it ends (%j)',
  async (headers) => {
    const { url } = await start({ limits: { bodyBytes: 100 } });
    const upload = request(`${url}/json`, { method: 'POST', headers });
    upload.write('x'.repeat(101));
    const [response] = await once(upload, 'response');
    expect(response.statusCode).toBe(413);
    upload.destroy();
  },
);

test('the public URL follows the request, and forwarded headers only from a trusted proxy', async () => {
  const urlFor = async (options, headers) => (await (await start(options)).call('/open', { headers })).body.publicUrl;
  const forwarded = { host: 'inner:81', 'x-forwarded-host': 'agents.example', 'x-forwarded-proto': 'https' };
  expect(await urlFor({}, forwarded)).toBe('http://inner:81');
  expect(await urlFor({ trustProxy: '10.0.0.0/8' }, forwarded)).toBe('http://inner:81');
  expect(await urlFor({ trustProxy: 'loopback' }, forwarded)).toBe('https://agents.example');
  expect(await urlFor({ publicUrl: 'https://a.example/x/' }, forwarded)).toBe('https://a.example/x');
  expect(await urlFor({}, { host: '0.0.0.0:8765' })).toBe('http://localhost:8765');
  expect(await urlFor({}, { host: '<script>' })).toMatch(/^http:\/\/localhost:\d+$/);
  await expect(start({ publicUrl: 'http://0.0.0.0:8765' })).rejects.toThrow('only for listening');
  await expect(start({ publicUrl: 'example.com:80' })).rejects.toThrow('must look like');
});

test('CORS is off by default, open without credentials, or a list with them', async () => {
  const preflight = async (corsOrigins, origin) => {
    const headers = { origin, 'access-control-request-method': 'GET', 'access-control-request-headers': 'part-id' };
    const reply = await (await start({ corsOrigins })).call('/a2a/who', { method: 'OPTIONS', headers });
    return ['origin', 'credentials'].map((name) => reply.headers[`access-control-allow-${name}`]);
  };
  expect(await preflight(undefined, 'https://a.example')).toEqual([undefined, undefined]);
  expect(await preflight(['*'], 'https://a.example')).toEqual(['*', undefined]);
  expect(await preflight(['https://a.example/'], 'https://a.example')).toEqual(['https://a.example', 'true']);
  expect((await preflight(['https://a.example'], 'https://b.example'))[0]).toBeUndefined();
});

test('a failure is a plain 500, logged under the request id without secrets', async () => {
  const fail = () => Promise.reject(new Error('Failed query: insert\nparams: the-prompt\n    at the-prompt'));
  const { call, logs } = await start({ modules: [moduleOf([{ path: '/{endpoint_id}/{part_id}', serve: fail }])] });
  const token = await tokenFor('alice', 'a#b');
  const reply = await call('/a/b?key=the-key', { token, headers: { 'x-request-id': 'r-1' } });
  expect(reply).toMatchObject({ body: { detail: 'Internal server error' }, headers: { 'x-request-id': 'r-1' } });
  await expect
    .poll(() => logs)
    .toMatchObject([
      { level: 'error', requestId: 'r-1', error: { message: 'Failed query: insert' } },
      { msg: 'request', requestId: 'r-1', path: '/a/b', status: 500, subject: 'alice', partition: 'a#b' },
    ]);
  for (const hidden of ['the-prompt', 'the-key', token]) expect(JSON.stringify(logs)).not.toContain(hidden);
  const odd = await call('/health', { headers: { 'x-request-id': '<b>' } });
  expect(odd.headers['x-request-id']).toMatch(/^[\da-f-]{36}$/);
});

test('/ready follows the modules, and /health does not', async () => {
  let failure = new Error('password=hunter2');
  const { call } = await start({ modules: [moduleOf([], { ready: async () => failure && Promise.reject(failure) })] });
  expect((await call('/health')).body).toEqual({ status: 'ok', service: 'a2a-gateway' });
  expect(await call('/ready')).toMatchObject({ status: 503, body: { detail: 'Not ready: test. The log says why.' } });
  failure = undefined;
  expect((await call('/ready')).status).toBe(200);
});

test('shutdown fails /ready, drains, ends streams, closes the server, then the modules', async () => {
  const steps = [];
  const streams = [];
  const routes = [
    { path: '/events', auth: false, serve: (_request, _response, context) => void streams.push(context.openStream()) },
    { path: '/stuck', auth: false, serve: () => void steps.push('stuck') },
  ];
  const drain = async () => {
    steps.push(`ready ${(await running.call('/ready')).status}`);
    streams[0].send('last words');
  };
  const close = async () => steps.push(await running.call('/health').catch(() => 'server closed'));
  const broken = moduleOf([], { drain: () => Promise.reject(new Error('x')), close: () => Promise.reject('x') });
  const running = await start({ modules: [moduleOf(routes, { drain, close }), broken], closeTimeoutMs: 100 });
  const events = await fetch(`${running.url}/events`);
  const stuck = running.call('/stuck').catch((error) => error.code);
  await expect.poll(() => steps).toEqual(['stuck']);
  await Promise.all([running.gateway.close(), running.gateway.close()]);
  expect(steps).toEqual(['stuck', 'ready 503', 'server closed']);
  expect(await events.text()).toBe('data: last words\n\n');
  expect(await stuck).toBe('ECONNRESET');
});

test('a router mounts in an app that has its own sign-in and has parsed the body', async () => {
  const close = vi.fn();
  const router = createRouter({
    modules: [{ ...echo, close }],
    authenticate: async (request) => request.user,
    limits: { jsonDepth: 3 },
  });
  const app = express().use(express.json());
  app.use((request, _response, next) => {
    if (request.headers.cookie) request.user = { subject: 'alice', role: 'caller', partitions: ['a2a#acme'] };
    next();
  });
  const server = app.use('/ai', router).get('/ai/own', says('own')).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}/ai`;
  const headers = { cookie: 'session', 'content-type': 'application/json' };

  expect((await call(`${url}/a2a/acme/who`, { headers })).body).toMatchObject({
    publicUrl: url,
    partition: 'a2a#acme',
  });
  expect((await call(`${url}/a2a/acme/who`)).status).toBe(401);
  expect((await call(`${url}/json`, { headers, body: '{"a":1}' })).body).toEqual({ got: { a: 1 } });
  expect((await call(`${url}/json`, { body: '{"a":2}' })).body).toEqual({ got: { a: 2 } });
  for (const depth of [4, 40_000])
    expect((await call(`${url}/json`, { headers, body: nested(depth) })).status).toBe(413);
  expect((await call(`${url}/own`)).body).toBe('own');
  await router.close();
  expect(close).toHaveBeenCalledOnce();
});
