import { HandlerError } from '@a2a-gateway/handler';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import type { EngineOptions } from '../../src/index.ts';
import type { Store } from '../../src/store/index.ts';
import { type Backend, createBackend, newTenant, say, severable, startEngine, watch } from '../tasks/rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

const timing = { tenantCheckMs: 20, leaseMs: 400 };
const start = (backend: Backend, options: Partial<EngineOptions> = {}, on = store) =>
  startEngine(on, backend, { timing, ...options });
const refused = (text: string) => ({ code: 'forbidden', message: expect.stringContaining(text) });

/** Counts how often the task was found due and not taken, which shows that replicas have looked at it. */
function countClaims(taskId: () => string | undefined) {
  const seen = { claims: 0, reads: 0 };
  const log: Store['log'] = {
    ...store.log,
    async claimDue(lease) {
      const due = await store.log.claimDue(lease);
      seen.claims += due.filter((ref) => ref.taskId === taskId()).length;
      return due;
    },
    read(ref, afterSeq) {
      if (ref.taskId === taskId()) seen.reads++;
      return store.log.read(ref, afterSeq);
    },
  };
  return { seen, store: { ...store, log } };
}

test('every way in is closed on every replica, to all but an admin, and opens again', async () => {
  const [as, neighbour, backend] = [newTenant(), newTenant(), createBackend()];
  const [here, there] = [start(backend), start(backend)];
  const [admin, operator] = [as('root', 'admin'), as('olga', 'operator')];
  const subscription = await there.send(as(), say('hello'));
  const { id } = subscription.snapshot;
  const seen = watch(subscription);

  expect(await here.tenants.suspend(admin)).toMatchObject({ status: 'suspended', updatedBy: 'root' });
  await expect.poll(() => seen.ended).toBe(true);
  for (const engine of [here, there]) {
    const tasks = engine.tasks(operator);
    const ways = [
      ...[tasks.send({ text: 'more' }), tasks.get(id), tasks.list(), tasks.cancel(id), tasks.wait(id)],
      ...[engine.agents.list(operator), engine.catalog.entries(operator), engine.keys.list(operator)],
      engine.records(operator).messages.get('any'),
      engine.tasks(admin).send({ text: 'more' }),
    ];
    await Promise.all(ways.map((way) => expect(way).rejects.toMatchObject(refused('is suspended'))));
  }
  expect((await there.tasks(admin).get(id)).id).toBe(id);
  await there.keys.create(admin, { name: 'for later', role: 'caller' });
  await there.tasks(neighbour()).send({ text: 'unaffected' });

  await here.tenants.resume(admin);
  await expect.poll(() => there.tenants.refusal(operator)).toBeUndefined();
  expect((await there.tasks(as()).get(id)).id).toBe(id);
});

test('a running turn ends, and a queued one waits for the resume and then starts once', async () => {
  const [as, backend] = [newTenant(), createBackend()];
  let queuedId: string | undefined;
  const counted = countClaims(() => queuedId);
  const engine = start(backend, {}, counted.store);
  const admin = as('root', 'admin');
  const running = await engine.tasks(as()).send({ text: 'running' });
  await expect.poll(() => backend.runs.length).toBe(1);
  backend.onStart = () => {
    throw new HandlerError('Full.', { code: 'busy' });
  };
  queuedId = (await engine.tasks(as()).send({ text: 'queued' })).id;

  await engine.tenants.suspend(admin);
  await expect.poll(() => counted.seen.claims).toBeGreaterThan(1);
  backend.onStart = (run) => run.push('Late', 'end');
  backend.runs[0]?.push('Done', 'end');
  expect(await engine.tasks(admin).wait(running.id)).toMatchObject({ status: 'completed', answer: 'Done' });
  const { claims, reads } = counted.seen;
  await expect.poll(() => counted.seen.claims, { timeout: 5_000 }).toBeGreaterThan(claims + 1);
  expect([backend.runs.length, counted.seen.reads]).toEqual([1, reads]);

  await engine.tenants.resume(admin);
  expect(await engine.tasks(as()).wait(queuedId)).toMatchObject({ status: 'completed', answer: 'Late' });
  expect(backend.runs).toHaveLength(2);
});

test("a dead replica's run is still taken over, an admin's cancel reaches it, and an approval waits", async () => {
  const [as, backend] = [newTenant(), createBackend()];
  const link = severable(store);
  const [doomed, heir] = [start(backend, {}, link.store), start(backend)];
  const admin = as('root', 'admin');
  backend.onStart = (run) => run.checkpoint().askApproval('p1', 'rm -rf');
  const asking = await doomed.tasks(as()).wait((await doomed.tasks(as()).send({ text: 'asks' })).id);
  backend.onStart = (run) => run.checkpoint().push('So far');
  const running = await doomed.tasks(as()).send({ text: 'runs' });
  await expect.poll(async () => (await heir.tasks(as()).get(running.id)).answer).toBe('So far');
  link.cut();

  await heir.tenants.suspend(admin);
  backend.runs[1]?.push(', so good');
  await expect.poll(async () => (await heir.tasks(admin).get(running.id)).answer).toBe('So far, so good');
  await heir.tasks(admin).cancel(running.id);
  await expect.poll(() => backend.runs[1]?.cancels).toBe(1);
  const decide = () => heir.tasks(admin).decide(asking.id, String(asking.pause?.id), { approved: true });
  await expect(decide()).rejects.toMatchObject(refused('is suspended'));

  await heir.tenants.resume(admin);
  await decide();
  await expect.poll(() => backend.runs[0]?.replies).toMatchObject([{ approved: true }]);
});

test('the list has every partition that stored anything, and a mistyped name is no tenant', async () => {
  const engine = start(createBackend());
  const admins = Array.from({ length: 6 }, () => newTenant()('root', 'admin'));
  const [sender, withAgent, withKey, declared, reader, older] = admins as [never, never, never, never, never, never];
  await engine.tasks(sender).send({ text: 'hello' });
  await engine.catalog.saveAgent(withAgent, { id: 'buyer' });
  await engine.keys.create(withKey, { name: 'billing', role: 'caller' });
  await engine.tenants.declare(declared);
  await engine.tasks(reader).list();
  const times = { createdAt: new Date(), updatedAt: new Date() };
  await store.settings.put(String(admins[5]?.partition), { id: 'defaults', setting: {}, updatedBy: null, ...times });

  await expect(engine.tenants.suspend(reader)).rejects.toMatchObject({ code: 'tenant-not-found' });
  await engine.tenants.suspend(older);
  const listed = await engine.tenants.list({ subject: 'root', role: 'admin', partitions: [] });
  const found = admins.map(({ partition }) => listed.find((tenant) => tenant.partition === partition));
  expect(found.map((tenant) => tenant && [tenant.status, tenant.declared])).toEqual([
    ...Array(3).fill(['active', false]),
    ['active', true],
    undefined,
    ['suspended', false],
  ]);
});

test('only an admin without limits manages tenants', async () => {
  const [as, { tenants }] = [newTenant(), start(createBackend())];
  for (const access of [
    as('olga', 'operator'),
    as('a', 'admin', { agents: ['x'] }),
    as('b', 'admin', { mayApprove: false }),
  ]) {
    const calls = [
      tenants.list(access.principal),
      tenants.declare(access),
      tenants.suspend(access),
      tenants.resume(access),
      tenants.export(access, { passphrase: 'long enough to pass' }),
      tenants.import(access, { passphrase: 'long enough to pass', file: [] }),
      tenants.delete(access, { confirm: access.partition }),
    ];
    await Promise.all(calls.map((call) => expect(call).rejects.toMatchObject(refused('Only an admin'))));
  }
});

test('with tenants: declared, an undeclared name is refused to admins too, and stores nothing', async () => {
  const [as, backend] = [newTenant(), createBackend()];
  const [here, there] = [start(backend, { tenants: 'declared' }), start(backend, { tenants: 'declared' })];
  const admin = as('root', 'admin');
  await expect(there.tasks(as()).send({ text: 'hello' })).rejects.toMatchObject(refused('only declared tenants'));
  await expect(there.catalog.saveAgent(admin, { id: 'buyer' })).rejects.toMatchObject(refused('only declared'));
  expect(await here.tenants.list(admin.principal)).not.toContainEqual(
    expect.objectContaining({ partition: admin.partition }),
  );

  await here.tenants.declare(admin);
  await expect.poll(() => there.tenants.refusal(as())).toBeUndefined();
  await there.tasks(as()).send({ text: 'hello' });
  await here.tenants.suspend(admin);
  expect(await here.tenants.declare(admin)).toMatchObject({ status: 'suspended', declared: true });
  expect(() => start(backend, { tenants: 'declare' as never })).toThrow('"any" or "declared"');
});
