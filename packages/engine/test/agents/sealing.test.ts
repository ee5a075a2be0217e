import { afterAll, beforeAll, expect, test } from 'vitest';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import { createEngine, mask } from '../../src/index.ts';
import type { Store } from '../../src/store/index.ts';
import { Shelf } from '../../src/store/shelves.ts';
import { newTenant, startEngine } from '../tasks/rig.ts';
import { at, createHosts } from './hosts.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

const [oldKey, newKey] = ['1'.repeat(32), '2'.repeat(32)];
const everything = { offset: 0, limit: 1_000 };
const push = {
  id: 'hook',
  format: '1.0',
  url: 'https://hooks.test/hidden-path',
  token: 'hidden-token',
  authentication: { scheme: 'Bearer', credentials: 'hidden-bearer' },
};
const secrets = /hidden-[a-z]+|key-[abc]\b|whsec_/g;

function setUp() {
  const hosts = createHosts();
  const as = newTenant();
  const admin = as('root', 'admin');
  const { partition } = admin;
  const [a, b, c] = ['a', 'b', 'c'].map((name) => hosts.addHost(name));
  const pushed = [];
  const logged = [];
  const logger = { debug() {}, info() {}, error() {}, warn: (fields) => logged.push(fields) };
  function start(encryptionKeys?: string[]) {
    const sendPush = async (config, task) => void (task.partition === partition && pushed.push(config));
    const engine = startEngine(store, hosts, { encryptionKeys, sendPush, logger });
    const tasks = engine.tasks(as());
    return {
      ...{ engine, tasks },
      save: (metadata, id = 'buyer') => engine.catalog.saveAgent(admin, { id, metadata }),
      async run(more = {}, status = 'working') {
        const { id } = await tasks.send({ agentId: 'buyer', text: 'Buy', ...more });
        await expect.poll(() => tasks.get(id)).toMatchObject({ status });
        return id;
      },
      async seal() {
        let { cursor, ...total } = await engine.secrets.seal(admin);
        while (cursor) {
          const step = await engine.secrets.seal(admin, cursor);
          [cursor, total.sealed] = [step.cursor, total.sealed + step.sealed];
          total.unopened.push(...step.unopened);
        }
        return total;
      },
    };
  }
  async function stored() {
    const tasks = await store.tasks.list(partition, {}, everything);
    return {
      agents: await store.agents.list(partition, {}, everything),
      settings: await store.settings.list(partition, {}, everything),
      retired: await Array.fromAsync(new Shelf(store, 'retired', partition).all()),
      tasks,
      logs: await Promise.all(tasks.map(({ id }) => store.log.read({ partition, taskId: id }, 0))),
    };
  }
  const exposed = async () => [...new Set(JSON.stringify(await stored()).match(secrets))].sort();

  /** Leaves a secret in each kind of place, and a run that waits on a backend that its agent has left. */
  async function fill({ engine, save, run }: ReturnType<typeof start>) {
    const setting = {
      approval_webhook_url: 'https://chat.test/hidden-channel',
      approval_webhook_secret: `whsec_${btoa('s'.repeat(32))}`,
    };
    await engine.catalog.saveSetting(admin, { id: 'defaults', setting });
    await engine.catalog.saveSetting(admin, { id: 'mail', setting: { relay: 'smtp://me:hidden-login@mail.test' } });
    await save(at(a));
    a.onStart = (run) => run.checkpoint().askApproval('p', 'pay', { keepOpen: false });
    const id = await run({ push }, 'input-required');
    await expect.poll(() => pushed.length).toBe(4);
    await save({ backends: [b, c].map((host, index) => ({ id: `m${index}`, ...at(host) })) });
    await engine.drain();
    return id;
  }
  async function expectAllToWork({ tasks, run }: ReturnType<typeof start>, id: string) {
    expect(await tasks.pushConfigs(id)).toEqual([push]);
    await tasks.cancel(id);
    await expect.poll(() => a.runs[0].cancels).toBe(1);
    await expect.poll(() => pushed.length).toBeGreaterThan(4);
    expect(pushed.at(-1)).toEqual(push);
    await run();
    expect([...b.keysSeen, ...c.keysSeen].join()).toMatch(/^key-[bc]/);
  }
  return { as, admin, partition, a, b, c, pushed, logged, start, stored, exposed, fill, expectAllToWork };
}

test('with a key, no row or log holds a secret, and each still reaches its backend or webhook', async () => {
  const t = setUp();
  const id = await t.fill(t.start([oldKey]));
  expect(await t.exposed()).toEqual([]);
  expect(t.pushed).toContainEqual(expect.objectContaining({ url: 'https://chat.test/hidden-channel' }));
  const next = t.start([oldKey]);
  await t.expectAllToWork(next, id);
  expect(await t.exposed()).toEqual([]);
  const { setting } = await next.engine.catalog.getSetting(t.admin, 'mail');
  expect(setting).toEqual({ relay: `smtp://${mask}@mail.test` });
});

test('sealing covers what exists, changes nothing else, and rotates', async () => {
  const t = setUp();
  const id = await t.fill(t.start());
  expect(await t.exposed()).toHaveLength(9);
  const shape = async () =>
    JSON.stringify(await t.stored()).replace(
      /\\?"(key|url|token|credentials|relay|\w+Secret|approval_\w+)\\?":\\?"[^"]*"/g,
      '',
    );
  const [before, { logs }] = [await shape(), await t.stored()];

  const first = t.start([oldKey]);
  const { sealed, keyId } = await first.seal();
  expect(sealed).toBe(13);
  expect(await t.exposed()).toEqual([]);
  expect((await shape()).length).toBe(before.length);
  expect((await t.stored()).logs[0].map(({ seq }) => seq)).toEqual(logs[0].map(({ seq }) => seq));
  expect(await first.seal()).toEqual({ keyId, sealed: 0, unopened: [] });
  await first.engine.drain();

  const second = t.start([newKey, oldKey]);
  expect(await second.seal()).toMatchObject({ sealed, unopened: [] });
  expect(JSON.stringify(await t.stored())).not.toContain(keyId);
  await second.engine.drain();
  await t.expectAllToWork(t.start([newKey]), id);
});

test('sealing goes through every page of tasks', async () => {
  const t = setUp();
  const plain = t.start();
  await plain.save({ ...at(t.a), require_approval: true });
  await Promise.all(Array.from({ length: 205 }, () => plain.tasks.send({ agentId: 'buyer', text: 'Buy', push })));
  await plain.engine.drain();
  expect(await t.start([oldKey]).seal()).toMatchObject({ sealed: 1 + 205 * 3 });
  expect(await t.exposed()).toEqual([]);
});

test.each([[undefined], [[newKey]]])('with the keys %j, the lack is explained and nothing is lost', async (keys) => {
  const t = setUp();
  const id = await t.fill(t.start([oldKey]));
  const { engine, tasks, save, seal } = t.start(keys);
  const message = expect.stringMatching(/is encrypted with the key \w{8}, .* GATEWAY_ENCRYPTION_KEYS/);
  await expect(tasks.send({ agentId: 'buyer', text: 'Buy' })).rejects.toMatchObject({ code: 'unavailable', message });
  await expect(tasks.pushConfigs(id)).rejects.toMatchObject({ code: 'unavailable', message });

  const { metadata } = await engine.catalog.saveAgent(t.admin, { id: 'buyer', name: 'Renamed' });
  expect(metadata.backends.map(({ key }) => key)).toEqual([mask, mask]);
  await expect(save({ ...metadata, tone: 'dry' })).rejects.toMatchObject({ code: 'invalid-request', message });
  const mail = await engine.catalog.getSetting(t.admin, 'mail');
  await engine.catalog.saveSetting(t.admin, { id: 'mail', setting: { ...mail.setting, port: 25 } });
  if (keys) expect(await seal()).toMatchObject({ sealed: 0, unopened: expect.arrayContaining(['setting/mail/relay']) });
  await engine.drain();

  const mended = t.start([newKey, oldKey]);
  expect(await mended.seal()).toMatchObject({ sealed: 13, unopened: [] });
  await t.expectAllToWork(mended, id);
});

test('a webhook waits for its key, and a lost key is mended by entering the secret again', async () => {
  const t = setUp();
  const first = t.start([oldKey]);
  await first.save({ ...at(t.a), require_approval: true });
  const id = await first.run({ push }, 'input-required');
  await expect.poll(() => t.pushed.length).toBe(1);
  await first.engine.drain();

  const second = t.start([newKey]);
  await second.save(at(t.a));
  await second.run();
  await second.tasks.cancel(id);
  const reason = expect.stringContaining('GATEWAY_ENCRYPTION_KEYS');
  await expect.poll(() => t.logged).toContainEqual(expect.objectContaining({ reason, willRetry: true }));
  expect(t.pushed).toHaveLength(1);
  await second.engine.drain();
  t.start([newKey, oldKey]);
  // The first may come again, if its replica stopped before it had stored the delivery.
  await expect.poll(() => t.pushed.slice(0, 2)).toEqual([push, push]);
});

test('a sealed secret opens nowhere but in its place', async () => {
  const t = setUp();
  const { engine, save } = t.start([oldKey]);
  await save({ backends: [t.a, t.b].map((host, index) => ({ id: `m${index}`, ...at(host) })) });
  const row = await store.agents.get(t.partition, 'buyer');
  const [one, two] = row.metadata.backends;
  const elsewhere = newTenant()().partition;
  const copies = [
    [elsewhere, row],
    [t.partition, { ...row, id: 'copy' }],
    [t.partition, { ...row, metadata: { backends: [{ ...two, key: one.key }] } }],
    [t.partition, { ...row, metadata: { description: one.key } }],
  ];
  for (const [partition, copy] of copies) {
    await store.agents.put(partition, copy);
    await expect(engine.agents.find(partition, copy.id)).rejects.toThrow('cannot be opened here');
  }
  await store.agents.put(t.partition, { ...row, metadata: { backends: [two, one] } });
  expect((await engine.agents.find(t.partition, 'buyer')).backends.map(({ config }) => config)).toEqual([
    at(t.b),
    at(t.a),
  ]);
});

test('only an admin seals, and only with a key that is long enough', async () => {
  const t = setUp();
  const { secrets } = t.start([oldKey]).engine;
  await expect(secrets.seal(t.as('olga', 'operator'))).rejects.toMatchObject({ code: 'forbidden' });
  await expect(secrets.seal(t.admin, 'x')).rejects.toMatchObject({ field: 'cursor' });
  await expect(t.start().seal()).rejects.toThrow('Set GATEWAY_ENCRYPTION_KEYS');
  expect(() => createEngine({ store, handlers: [], encryptionKeys: ['short'] })).toThrow('32 characters');
  const older = startEngine({ ...store, log: { ...store.log, rewrite: undefined } }, createHosts());
  await expect(older.secrets.seal(t.admin)).rejects.toMatchObject({ code: 'not-supported' });
});
