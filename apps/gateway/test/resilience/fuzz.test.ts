import { once } from 'node:events';
import { Agent, createServer, type IncomingMessage, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { type GatewayProcess, startGatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';
import { type FakeHermes, startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { array, constantFrom, jsonValue, nat, oneof, record, sample, string } from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { databases } from '../support/databases.ts';
import { hermesEnv } from '../support/helpers.ts';
import { type Seed, seedRequests } from './fuzz-requests.ts';
import { script, tenant } from './rig.ts';

// For a longer search: FUZZ_RUNS=5000 FUZZ_SEED=2 pnpm test fuzz
const runs = Number(process.env.FUZZ_RUNS ?? 250);
const seed = Number(process.env.FUZZ_SEED ?? 1);

const oddTexts = [
  ...['', ' ', '\0', 'a\0b', '\ud800', '\udc00x', '😀', '\r\n', '#', '%', '%zz', '..', '*', "';--", '\\', '"'],
  ...['__proto__', 'constructor', 'toString', 'null', '-1', '1.5', '1e999', '9'.repeat(30), 'x'.repeat(257)],
  ...['0000-01-01T00:00:00Z', '9999-12-31T23:59:59-23:59', '2026-02-30T00:00:00Z', '語'.repeat(256), 'é'.repeat(1500)],
  ...['[0,"\\u0000"]', '[1e18,"a"]', '[-1e15,"a"]', '{}'].map((json) => Buffer.from(json).toString('base64url')),
];
const oddValues = [
  ...[undefined, null, true, false, 0, -1, 0.5, 2 ** 31, 2 ** 53, -(2 ** 63), 1e308, [], [null], [[]], {}],
  ...[{ toString: 1, valueOf: 1 }, [{ toString: 1 }], { '\0': '\ud800' }, JSON.parse('{"__proto__":{"a":1}}')],
];
const oddText = oneof({ weight: 4, arbitrary: constantFrom(...oddTexts) }, string({ unit: 'binary' }));
const change = record({
  target: constantFrom('body', 'body', 'body', 'body', 'body', 'body', 'key', 'bytes', 'path', 'header'),
  at: nat({ max: 100_000 }),
  text: oddText,
  value: oneof(oddText, oddText, constantFrom(...oddValues), constantFrom(...oddValues), jsonValue({ maxDepth: 2 })),
});
const headerNames = [
  ...['authorization', 'part-id', 'a2a-version', 'a2a-extensions', 'content-type', 'content-encoding', 'accept'],
  ...[
    'traceparent',
    'x-delegation',
    'host',
    'origin',
    'last-event-id',
    'if-none-match',
    'x-forwarded-for',
    'x-api-key',
  ],
  ...['x-chat-id', 'idempotency-key', 'x-stainless-retry-count'],
];

let gateway: GatewayProcess;
let hermes: FakeHermes;
let receiverUrl: string;
let authorization: string;
const agent = new Agent({ keepAlive: true });

beforeAll(async () => {
  const database = await databases.at(-1)!.open();
  const receiver = createServer((incoming, response) => incoming.resume().on('end', () => response.end()));
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  receiverUrl = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/`;
  hermes = await startFakeHermes({ maxConcurrentRuns: 1000, script: ['ok'] });
  gateway = await startGatewayProcess({
    env: { ...database.env, ...hermesEnv(hermes), GATEWAY_OUTBOUND_ALLOW: '127.0.0.1', GATEWAY_RATE_LIMIT: '0' },
  });
  // An operator reaches every route, and cannot set a backend's address.
  authorization = `Bearer ${gateway.token({ role: 'operator', partitions: ['a2a#*'] })}`;
  return async () => {
    agent.destroy();
    await Promise.all([gateway.kill(), hermes.close()]);
    receiver.close();
    await database.close();
  };
});

function slotsOf(holder: object): [object, string][] {
  return Object.entries(holder).flatMap(([key, value]) => [
    [holder, key],
    ...(typeof value === 'object' && value !== null ? slotsOf(value) : []),
  ]) as [object, string][];
}

const percentEncoded = (value: string) =>
  /^[!-~]*$/.test(value) && !/[#?]/.test(value) ? value : encodeURIComponent(value.toWellFormed());

function mutate(original: Seed, changes) {
  const content = structuredClone({ body: original.body ?? original.query });
  const segments = original.path.split('/');
  const headers = { authorization, 'part-id': 'acme', 'content-type': 'application/json', ...original.headers };
  let cutAt: number | undefined;
  for (const { target, at, text, value } of changes) {
    const slots = slotsOf(content);
    const [holder, key] = slots[at % slots.length];
    if (target === 'header') headers[headerNames[at % headerNames.length]] = text.replace(/[^ -~\x80-\xff]/g, '\xff');
    else if (target === 'path' || !content.body) segments[1 + (at % (segments.length - 1))] = percentEncoded(text);
    else if (target === 'bytes') cutAt = at;
    else if (target === 'key' && !Array.isArray(holder))
      Object.defineProperty(holder, text, { value: holder[key], enumerable: true, writable: true, configurable: true });
    else holder[key] = structuredClone(value);
  }
  const pairs = Object.entries(original.query ? Object(content.body) : {}).map(
    ([key, value]) =>
      `${percentEncoded(key)}=${percentEncoded(typeof value === 'string' ? value : `${JSON.stringify(value)}`)}`,
  );
  const json = Buffer.from((original.body && JSON.stringify(content.body)) || '');
  return {
    method: original.method,
    path: segments.join('/') + (pairs.length > 0 ? `?${pairs.join('&')}` : ''),
    headers,
    body: cutAt === undefined ? json : json.subarray(0, cutAt % (json.length + 1)),
  };
}

async function exchange({ body, ...options }: ReturnType<typeof mutate>) {
  const outgoing = request({
    ...options,
    host: '127.0.0.1',
    port: gateway.port,
    setHost: !options.headers.host,
    agent,
  });
  const [response]: IncomingMessage[] = await once(outgoing.end(body), 'response');
  const isStream = response.headers['content-type']?.includes('event-stream');
  const reply = isStream ? '' : await text(response);
  if (isStream) response.destroy();
  return { status: response.statusCode!, reply };
}

const surfaces = Object.keys(seedRequests({ id: '', approvalId: '', url: '' }));

test.each(surfaces)(
  '%s answers damaged requests with no internal error',
  { timeout: 60_000 + 50 * runs },
  async (surface) => {
    const caller = tenant(gateway, 'acme');
    const id = await caller.start(script(hermes, { approval: 'rm a' }, 'done'));
    await caller.until(id, { state: 'input_required' });
    const seeds: Seed[] = seedRequests({ id, approvalId: (await caller.get(id)).approval.id, url: receiverUrl })[
      surface
    ];
    const loggedBefore = gateway.logs().length;

    const faults = [];
    let served = 0;
    const cases = sample(array(change, { minLength: 1, maxLength: 2 }), {
      seed: seed + surface.length,
      numRuns: runs,
      unbiased: true,
    });
    for (const [index, changes] of (await cases).entries()) {
      const sent = mutate(seeds[index % seeds.length], changes);
      const { status, reply } = await exchange(sent);
      if (status >= 500 || /"code":-32603|INTERNAL_SERVER_ERROR/.test(reply))
        faults.push(`${sent.method} ${sent.path} ${JSON.stringify(changes)} → ${status} ${reply}`.slice(0, 700));
      if (status < 300 && !/"errors?":[{[]/.test(reply)) served++;
    }
    expect(faults).toEqual([]);
    expect(
      gateway
        .logs()
        .slice(loggedBefore)
        .filter(({ level }) => level === 'error'),
    ).toEqual([]);
    // Otherwise the seeds have gone stale, and only the first check of each request is being tried.
    expect(served / runs).toBeGreaterThan(0.1);
  },
);
