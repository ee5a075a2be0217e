import { type AgentHandler, defineHandler, type Json } from '@a2a-gateway/handler';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { z } from 'zod';
import { type DaemonOptions, type Store, settingsFromEnv } from '../../../a2a-daemon/src/index.ts';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import { newTenant, say, startEngine } from '../tasks/rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

/** Answers with its name and the settings that it was given. */
const mirror = (name: string): AgentHandler =>
  defineHandler({
    name,
    accepts: ['text/plain'],
    config: {
      schema: z.object({ api_url: z.url(), api_key: z.string().optional(), model: z.string().default('base') }),
      secrets: ['api_key'],
      addresses: ['api_url'],
      env: { api_url: 'API_URL', api_key: ['API_KEY', 'OLD_KEY'], model: 'MODEL' },
    },
    async *askModel({ config }) {
      yield { type: 'text', text: JSON.stringify({ name, ...config }) };
    },
  });
const handlers = ['hermes', 'openclaw', 'a2a'].map(mirror);
const environment = { API_URL: 'http://env', API_KEY: '', OLD_KEY: 'env-key', MODEL: 'env-model' };

function setUp(options: Partial<DaemonOptions> = {}) {
  const settings = settingsFromEnv(handlers, environment);
  const engine = startEngine(store, { handler: handlers[0] }, { handlers, settings, ...options });
  return async (stored: { metadata?: Json; defaults?: Json; status?: string }, agentId = 'x') => {
    const access = newTenant()();
    const { metadata, defaults, status = 'active' } = stored;
    const edited = { updatedBy: null, createdAt: new Date(), updatedAt: new Date() };
    if (defaults) await store.settings.put(access.partition, { id: 'defaults', setting: defaults, ...edited });
    if (metadata)
      await store.agents.put(access.partition, {
        id: 'x',
        name: null,
        capabilities: null,
        endpointUrl: null,
        status,
        metadata,
        ...edited,
      });
    const task = await (await engine.send(access, say('hi', { agentId }))).settled();
    return task.reason ?? JSON.parse(task.answer);
  };
}

test("metadata outranks the partition's defaults, which outrank the environment", async () => {
  const ask = setUp();
  expect(await ask({}, 'a2a-hermes-agent')).toEqual({
    name: 'hermes',
    api_url: 'http://env',
    api_key: 'env-key',
    model: 'env-model',
  });
  expect(await ask({ metadata: { model: '' }, defaults: { model: 'ours' } })).toMatchObject({
    model: 'ours',
    api_key: 'env-key',
  });
  expect(await ask({ metadata: { model: 'mine', apiKey: 'my-key' }, defaults: { model: 'ours' } })).toMatchObject({
    model: 'mine',
    api_key: 'my-key',
  });
});

test('a secret never follows an address set closer to the agent', async () => {
  const ask = setUp();
  const defaults = { api_url: 'http://ours', api_key: 'our-key' };
  expect(await ask({ metadata: { api_url: 'http://mine' }, defaults })).toEqual({
    name: 'hermes',
    api_url: 'http://mine',
    model: 'env-model',
  });
  expect(await ask({ metadata: {}, defaults: { apiUrl: 'http://ours' } })).not.toHaveProperty('api_key');
  expect(await ask({ metadata: {}, defaults })).toMatchObject(defaults);
});

test.each([
  [{ agent_type: 'openclaw' }, 'openclaw'],
  [{ agent_type: 'a2a_proxy' }, 'a2a'],
  [{ module_name: 'a2a_daemon_engine.handlers.a2a_openclaw_handler', class_name: 'OpenClawHandler' }, 'openclaw'],
  [{ moduleName: 'a2a_daemon_engine.handlers.openclaw_handler' }, 'openclaw'],
  [{ className: 'OpenClawAgentHandler' }, 'openclaw'],
  [{ module_name: 'a2a_daemon_engine.handlers.a2a_hermes_handler' }, 'hermes'],
])('%j selects %s', async (metadata, name) => {
  expect(await setUp()({ metadata })).toMatchObject({ name });
});

test('an unknown, inactive or untyped agent is refused, and missing settings are named', async () => {
  const ask = setUp({ settings: {} });
  await expect(ask({})).rejects.toMatchObject({ code: 'agent-not-found' });
  await expect(ask({ metadata: {}, status: 'inactive' })).rejects.toThrow('is inactive');
  await expect(ask({ metadata: { module_name: 'node:child_process' } })).rejects.toThrow(
    'Set agent_type to one of: hermes, openclaw, a2a',
  );
  expect(await ask({ metadata: {} })).toBe("The agent's settings need fixing: api_url (or API_URL) is not set.");
});

test("the environment's backend can be kept to some partitions, and sharing it is reported once", async () => {
  const limited = setUp({ sharedBackendPartitions: ['other#*'] });
  expect(await limited({ metadata: {} })).toContain('may not use the shared backend');
  expect(await limited({ metadata: { api_url: 'http://mine' } })).toMatchObject({ api_url: 'http://mine' });

  const warnings: string[] = [];
  const logger = {
    debug() {},
    info() {},
    error() {},
    warn: (_fields: object, message: string) => warnings.push(message),
  };
  const shared = setUp({ logger });
  for (const _ of [1, 2, 3]) await shared({ metadata: {} });
  expect(warnings).toEqual([expect.stringContaining('Two partitions use one backend')]);
});
