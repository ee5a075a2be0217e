import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { createRouter } from '@a2a-gateway/gateway-core';
import express from 'express';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createDaemon, type DaemonOptions, type Store } from '../src/index.ts';
import { answerOf, connect } from './protocol/official-client.ts';
import { message } from './protocol/rig.ts';
import { createScriptedHandler } from './support/gateway.ts';
import { openTestStore } from './support/stores.ts';

type Surfaces = DaemonOptions['surfaces'];

const principal = { subject: 'alice', role: 'admin', partitions: ['a2a#acme'] } as const;
const hostsAnswer = 'the host answered';
let store: Store;

beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

/** Mounts a daemon at `/ai`, in front of a host that answers whatever reaches it. */
async function mount(surfaces: Surfaces) {
  const daemon = createDaemon({ store, handlers: [createScriptedHandler()], defaultAgentId: 'helper', surfaces });
  const router = createRouter({ modules: [daemon], authenticate: async () => principal });
  const server = express()
    .use('/ai', router)
    .use((_request, response) => response.send(hostsAnswer))
    .listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(async () => {
    await router.close();
    server.close();
  });
  return { daemon, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/ai` };
}

const requests = {
  operator: ['/a2a/acme/api/agents'],
  graphql: ['/a2a/a2a_core_graphql', { query: '{ __typename }' }],
  a2a: ['/a2a/acme/agents/helper/tasks'],
  silvaengine: ['/a2a/a2a', { jsonrpc: '2.0', id: 1, method: 'ListTasks', params: {} }],
  cards: ['/a2a/acme/agents/helper/.well-known/agent-card.json'],
  metrics: ['/metrics'],
} satisfies Record<NonNullable<Surfaces>[number], [path: string, body?: object]>;
const names = Object.keys(requests) as (keyof typeof requests)[];

/** The surfaces whose request did not reach the host. */
async function servedAt(url: string): Promise<string[]> {
  const served: string[] = [];
  for (const [name, [path, body]] of Object.entries(requests)) {
    const response = await fetch(url + path, {
      method: body ? 'POST' : 'GET',
      headers: { 'content-type': 'application/json', 'part-id': 'acme' },
      body: JSON.stringify(body),
    });
    expect([name, response.status]).toEqual([name, 200]);
    if ((await response.text()) !== hostsAnswer) served.push(name);
  }
  return served;
}

test('every surface is served by default', async () => {
  expect(await servedAt((await mount(undefined)).url)).toEqual(names);
});

test.each(names)("%s can be served alone, and the others' paths are then the host's", async (name) => {
  expect(await servedAt((await mount([name])).url)).toEqual([name]);
});

test("a2a and cards are enough for a stock client, and leave the host's /ai/metrics alone", async () => {
  const { url } = await mount(['cards', 'a2a']);
  const client = await connect(`${url}/a2a/acme/agents/helper/`, 'any', { binding: 'JSONRPC', version: '1.0' });
  expect(answerOf(await client.send(message('hi')))).toBe('Echo: hi');
  expect(await (await fetch(`${url}/metrics`)).text()).toBe(hostsAnswer);
});

test('with none, tasks still run from code', async () => {
  const { daemon, url } = await mount([]);
  expect(await servedAt(url)).toEqual([]);
  const tasks = daemon.tasks({ partition: 'a2a#acme', principal });
  expect(await tasks.wait((await tasks.send({ text: 'hi' })).id)).toMatchObject({ answer: 'Echo: hi' });
});

test('an unknown name is refused, with the choices', () => {
  const surfaces = ['a2a', 'card'] as Surfaces;
  expect(() => createDaemon({ store, handlers: [createScriptedHandler()], surfaces })).toThrow(
    'There is no surface "card". Choose from operator, graphql, a2a, silvaengine, cards, metrics.',
  );
});
