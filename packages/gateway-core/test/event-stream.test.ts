import { once } from 'node:events';
import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createParser } from 'eventsource-parser';
import { expect, onTestFinished, test } from 'vitest';
import { moduleOf, start } from './support.ts';

async function serveStreams(limits, options) {
  const streams = [];
  const serve = (_request, _response, context) => void streams.push(context.openStream(options));
  const running = await start({
    limits,
    modules: [moduleOf([{ path: '/{endpoint_id}/{part_id}', auth: false, serve }])],
  });
  // The response stays unread until a test reads it.
  const open = async (part = 'acme') => {
    const [response] = await once(get(`${running.url}/a2a/${part}`), 'response');
    onTestFinished(() => void response.destroy());
    return { response, stream: streams.at(-1) };
  };
  return { ...running, open };
}

async function eventsOf(response) {
  const events = [];
  createParser({ onEvent: (event) => events.push(event) }).feed(await text(response));
  return events;
}

test('headers come at once, and text cannot forge a frame', async () => {
  const { response, stream } = await (await serveStreams()).open();
  expect(response.headers['content-type']).toBe('text/event-stream; charset=utf-8');
  stream.send(' a\n\nevent: forged\r\nb\rc 🚀', { event: 'x\ndata: y', id: '1\n2' });
  stream.send('');
  stream.end();
  stream.send('too late');
  expect(await eventsOf(response)).toMatchObject([
    { event: 'xdata: y', id: '12', data: ' a\n\nevent: forged\nb\nc 🚀' },
    { data: '' },
  ]);
  expect(stream.signal.aborted).toBe(true);
});

test.each([
  [undefined, ': keep-alive\n\n'],
  [{ keepAlive: () => ({ event: 'heartbeat', data: '{}' }) }, 'event: heartbeat\ndata: {}\n\n'],
])('a silent stream is kept alive (%#)', async (options, frame) => {
  const { response } = await (await serveStreams({ keepAliveMs: 20 }, options)).open();
  expect(String(await once(response, 'data')).slice(0, frame.length)).toBe(frame);
});

test('a stream ends at the time it was given', async () => {
  const { response } = await (await serveStreams({ keepAliveMs: 20 }, { endsAt: Date.now() + 50 })).open();
  expect(await eventsOf(response)).toEqual([]);
});

test('one frame far larger than the buffer passes, with those around it', async () => {
  const { response, stream } = await (await serveStreams({ streamBufferBytes: 256 * 1024 })).open();
  const sizes = [100_000, 7_000_000, 4];
  for (const size of sizes) stream.send('x'.repeat(size));
  stream.end();
  expect((await eventsOf(response)).map(({ data }) => data.length)).toEqual(sizes);
});

test('a burst arrives whole and in order', async () => {
  const { response, stream } = await (await serveStreams()).open();
  const received = eventsOf(response);
  const sent = Array.from({ length: 30_000 }, (_, index) => String(index).padEnd(200, '.'));
  for (const [index, data] of sent.entries()) {
    stream.send(data);
    if (index % 10_000 === 0) await nextTurn();
  }
  stream.end();
  expect((await received).map(({ data }) => data).join() === sent.join()).toBe(true);
});

test('a reader that stops is cut off at the buffer, and another loses nothing', async () => {
  const { open, gateway } = await serveStreams({ streamBufferBytes: 1024 * 1024 });
  const [stalled, healthy] = [await open(), await open()];
  const data = 'x'.repeat(32 * 1024);
  let sent = 0;
  let received = 0;
  healthy.response.on('data', (chunk) => (received += chunk.length));
  while (!stalled.stream.closed && sent < 64e6) {
    stalled.stream.send(data);
    healthy.stream.send(data);
    sent += `data: ${data}\n\n`.length;
    while (received < sent) await once(healthy.response, 'data');
  }
  expect([stalled.stream.closed, healthy.stream.closed]).toEqual([true, false]);
  await expect(text(stalled.response)).rejects.toThrow('aborted');
  await expect.poll(gateway.openStreams).toBe(1);
});

test('an ended stream that nobody reads is let go', async () => {
  const { open, gateway } = await serveStreams({ streamStallMs: 100 });
  const { stream } = await open();
  stream.send('x'.repeat(30e6));
  stream.end();
  expect(gateway.openStreams()).toBe(1);
  await expect.poll(gateway.openStreams).toBe(0);
});

test('open streams are limited by partition, and a disconnect frees one', async () => {
  const { open } = await serveStreams({ streamsPerPartition: 1 });
  const first = await open();
  expect((await open()).response.statusCode).toBe(429);
  expect((await open('other')).response.statusCode).toBe(200);
  const left = once(first.stream.signal, 'abort');
  first.response.destroy();
  await left;
  expect((await open()).response.statusCode).toBe(200);
});

test('a reader that left before its stream opened holds nothing', async () => {
  const opened = Promise.withResolvers();
  const serve = async (_request, response, context) => {
    reader.destroy();
    await once(response, 'close');
    opened.resolve(context.openStream());
  };
  const { url, gateway } = await start({ modules: [moduleOf([{ path: '/late', auth: false, serve }])] });
  const reader = get(`${url}/late`).on('error', () => {});
  expect((await opened.promise).closed).toBe(true);
  expect(gateway.openStreams()).toBe(0);
});

test('nothing that some reader takes for a line break is written raw', async () => {
  const { response, stream } = await (await serveStreams()).open();
  const breaks = [...'\v\f\x1c\x1d\x1e\x85\u2028\u2029'];
  const words = `a${breaks.join('a')}\\${breaks.at(-1)}`;
  stream.send(JSON.stringify({ words }), { event: words, id: words });
  stream.send(words);
  stream.end();
  const [raw, events] = [await text(response), []];
  createParser({ onEvent: (event) => events.push(event) }).feed(raw);
  expect(breaks.filter((character) => raw.includes(character))).toEqual([]);
  expect([JSON.parse(events[0].data), events[1].data]).toEqual([{ words }, `${'a\n'.repeat(8)}\\\n`]);
});
