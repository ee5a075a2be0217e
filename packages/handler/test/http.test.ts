import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { type Backend, createHttpClient, type EventStream } from '../src/http/index.ts';

const http = createHttpClient();
afterAll(() => http.close());

const key = 'the-secret-key';
const patient = { silenceMs: 60_000, silenceSetting: 'acme_timeout' };

async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const backend: Backend = { name: 'Acme', url, urlSetting: 'acme_url', key, keySetting: 'acme_key' };
  return { ...backend, server };
}

async function dataOf(stream: EventStream) {
  const batches = [];
  for await (const batch of stream) batches.push(batch.map(({ data }) => data));
  return batches;
}

describe('a call', () => {
  const echo: RequestListener = async (request, response) => {
    const { method, url, headers } = request;
    response.end(`\uFEFF${JSON.stringify({ method, url, headers, body: await text(request) })}`);
  };

  test('sends JSON, the key and the trace context under the base path', async () => {
    const backend = await serve(echo);
    const url = `${backend.url.replace('//', '//user:password@')}/base/?version=2`;
    const response = await http.send(
      { ...backend, url },
      { path: '/runs?a=1', body: ['😀'], traceparent: '00-a-b-01' },
    );
    expect(await response.json()).toMatchObject({
      method: 'POST',
      url: '/base/runs?a=1&version=2',
      body: '["😀"]',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json', traceparent: '00-a-b-01' },
    });
  });

  test('puts the key in the header that the backend names', async () => {
    const response = await http.send({ ...(await serve(echo)), keyHeader: 'x-api-key' }, {});
    const { method, headers } = (await response.json()) as { method: string; headers: object };
    expect(method).toBe('GET');
    expect(headers).toEqual({ 'x-api-key': key, connection: 'keep-alive', host: expect.any(String) });
  });

  test.each([
    [401, 'unauthorized', 'Acme refused the key (HTTP 401). Check acme_key.'],
    [403, 'unauthorized', 'Acme refused the key (HTTP 403). Check acme_key.'],
    [307, 'unreachable', 'Acme answered with a redirect (HTTP 307). Set acme_url to its final address.'],
  ])('throws for HTTP %i after one request', async (status, code, message) => {
    let requests = 0;
    const backend = await serve((_, response) => {
      requests++;
      response.writeHead(status, { location: '/elsewhere' }).end(key);
    });
    await expect(http.send(backend, {})).rejects.toMatchObject({ code, message });
    expect(requests).toBe(1);
  });

  test('is not sent again when the connection breaks', async () => {
    let requests = 0;
    const backend = await serve((request) => {
      requests++;
      request.socket.destroy();
    });
    await expect(http.send(backend, { body: {} })).rejects.toMatchObject({ code: 'unreachable' });
    expect(requests).toBe(1);
  });

  test('names the setting, and not the address, of a backend that is down', async () => {
    const backend = await serve(echo);
    await once(backend.server.close(), 'close');
    await expect(
      http.send({ ...backend, url: backend.url.replace('//', '//user:password@') }, {}),
    ).rejects.toMatchObject({
      code: 'unreachable',
      message: 'Cannot reach Acme: the connection was refused. Check that it is running and that acme_url is right.',
    });
  });

  test('refuses an address or a key that cannot be sent', async () => {
    const backend = await serve(echo);
    await expect(http.send({ ...backend, url: 'no address' }, {})).rejects.toThrow('Set acme_url to an address');
    await expect(http.send({ ...backend, key: `${key}\n` }, {})).rejects.toThrow(/^acme_key has a line break/);
  });

  test('gives up on a response that does not begin, or does not end', async () => {
    const backend = await serve((request, response) => request.url === '/begins' && response.write('['));
    await expect(http.send(backend, { timeoutMs: 50 })).rejects.toThrow('did not answer in time');
    const begun = http.send(backend, { path: '/begins', timeoutMs: 200 }).then((response) => response.json());
    await expect(begun).rejects.toThrow('did not answer in time');
  });

  test('bounds a response, and does not quote one that is not JSON', async () => {
    const backend = await serve((request, response) => response.end(request.url === '/' ? '"12345678"' : `<p>${key}`));
    expect(await (await http.send(backend, {})).json({ maxBytes: 10 })).toBe('12345678');
    await expect((await http.send(backend, {})).json({ maxBytes: 9 })).rejects.toThrow('more than 9 bytes');
    await expect((await http.send(backend, { path: '/page' })).json()).rejects.toThrow(
      /^Acme did not answer with JSON. Check acme_url.$/,
    );
  });

  test.each([
    [500, { error: { message: `Bad ${key}` } }, 'failed', 'Acme answered HTTP 500 (Bad [key]).'],
    [422, { detail: 'No input' }, 'failed', 'Acme answered HTTP 422 (No input).'],
    [404, null, 'unreachable', 'Acme answered HTTP 404. Check acme_url.'],
  ])('describes HTTP %i', async (status, body, code, message) => {
    const backend = await serve((_, response) => response.writeHead(status).end(JSON.stringify(body)));
    expect(await (await http.send(backend, {})).error()).toMatchObject({ code, message });
  });
});

describe('an event stream', () => {
  async function open(listener: RequestListener, options = {}, signal?: AbortSignal) {
    return (await http.send(await serve(listener), { signal })).events({ ...patient, ...options });
  }

  test('yields the events of one chunk together', async () => {
    const stream = await open((_, response) => response.end('data: a\n\n: comment\n\ndata: b\n\n'));
    expect(await dataOf(stream)).toEqual([['a', 'b']]);
  });

  test('survives being split at every byte', async () => {
    const stream = await open(async (_, response) => {
      for (const byte of Buffer.from('\uFEFFdata: 😀 שלום\r\n\r\ndata: one\ndata: two\n\n')) {
        response.write(Buffer.of(byte));
        await nextTurn();
      }
      response.end();
    });
    expect((await dataOf(stream)).flat()).toEqual(['😀 שלום', 'one\ntwo']);
  });

  test.each(['\n\n', ''])('bounds an event, ended by %j', async (ending) => {
    const body = `data: ${'x'.repeat(20)}\n\ndata: ${'y'.repeat(21)}${ending}`;
    const stream = await open((_, response) => response.write(body), { maxEventSize: 20 });
    const batches = stream[Symbol.asyncIterator]();
    expect((await batches.next()).value).toMatchObject([{ data: 'x'.repeat(20) }]);
    await expect(batches.next()).rejects.toMatchObject({
      code: 'failed',
      message: 'Acme sent an event of more than 20 characters.',
    });
  });

  test('times out on keep-alives alone', async () => {
    const keepAlive: RequestListener = (_, response) => {
      const timer = setInterval(() => response.write(': alive\n\n'), 5);
      response.on('close', () => clearInterval(timer));
    };
    await expect(dataOf(await open(keepAlive, { silenceMs: 100 }))).rejects.toMatchObject({
      code: 'failed',
      message: 'Acme sent nothing for 0.1 s. If it needs longer, raise acme_timeout.',
    });
  });

  test('counts no silence while suspended, and counts again after', async () => {
    const stream = await open((_, response) => response.flushHeaders(), { silenceMs: 10 });
    stream.suspendTimeout();
    const outcome = dataOf(stream).catch((error) => error.message);
    expect(await Promise.race([outcome, sleep(100, 'still open')])).toBe('still open');
    stream.resumeTimeout();
    expect(await outcome).toMatch('sent nothing');
  });

  test('tells a broken connection from an abort', async () => {
    const broken = await open((_, response) => response.write('data: a\n\n', () => response.destroy()));
    await expect(dataOf(broken)).rejects.toMatchObject({ code: 'unreachable' });

    const controller = new AbortController();
    const reading = dataOf(await open((_, response) => response.flushHeaders(), {}, controller.signal));
    controller.abort(new Error('Enough'));
    await expect(reading).rejects.toBe(controller.signal.reason);
  });

  test('holds the backend back while the reader is away, and loses nothing', async () => {
    const [count, data] = [400, 'x'.repeat(100_000)];
    let written = 0;
    const stream = await open(async (_, response) => {
      for (; written < count; written++) if (!response.write(`data: ${data}\n\n`)) await once(response, 'drain');
      response.end();
    });
    for (let before = -1; written !== before; await sleep(100)) before = written;
    expect(written).toBeLessThan(count);
    expect((await dataOf(stream)).flat().filter((read) => read === data)).toHaveLength(count);
  });

  test('hangs up when the reader leaves', async () => {
    const closed = Promise.withResolvers();
    for await (const _ of await open((_, response) => response.on('close', closed.resolve).write('data: a\n\n'))) break;
    await expect(closed.promise).resolves.toBeUndefined();
  });

  test('lets the process exit once the client is closed', async () => {
    const { server: _, ...backend } = await serve((_, response) => response.flushHeaders());
    const program = `
      import { createHttpClient } from ${JSON.stringify(new URL('../src/http/index.ts', import.meta.url))};
      const http = createHttpClient();
      const response = await http.send(${JSON.stringify(backend)}, {});
      Array.fromAsync(response.events({ silenceMs: 600000 })).catch((error) => console.log(error.code));
      await http.close();`;
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '--eval', program]);
    expect(stdout).toBe('failed\n');
  });
});

describe('a request that starts a run', () => {
  const start = (backend: Backend, startsRun = true) =>
    http.send(backend, { body: {}, startsRun }).catch((error) => error);

  test('started nothing if it could not connect, which no other request promises', async () => {
    const backend = await serve(() => {});
    await once(backend.server.close(), 'close');
    expect(await start(backend)).toMatchObject({ code: 'unreachable', notStarted: true });
    expect((await start(backend, false)).notStarted).toBeFalsy();
  });

  test('may have started if a kept connection closes under it', async () => {
    let requests = 0;
    const backend = await serve((_request, response) => (++requests === 1 ? response.end() : response.destroy()));
    await (await start(backend)).discard();
    expect(await start(backend)).toMatchObject({ code: 'unreachable', notStarted: false });
    expect(requests).toBe(2);
  });

  test.each([
    ['2', { notStarted: true, retryAfterMs: 2000 }],
    ['Thu, 01 Jan 2015 00:00:00 GMT', { notStarted: true, retryAfterMs: 0 }],
    ['soon', { status: 503 }],
    ['', { status: 503 }],
  ])('that gets 503 with Retry-After: %s', async (retryAfter, expected) => {
    const backend = await serve((_request, response) => response.writeHead(503, { 'retry-after': retryAfter }).end());
    expect(await start(backend)).toMatchObject(expected);
    expect(await start(backend, false)).toMatchObject({ status: 503 });
  });
});
