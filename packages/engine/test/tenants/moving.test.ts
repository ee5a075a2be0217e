import { createReadStream } from 'node:fs';
import { hasPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Access, DaemonError, type Engine } from '../../src/index.ts';
import type { Store } from '../../src/store/index.ts';
import { newTenant } from '../tasks/rig.ts';
import {
  awkward,
  createRemote,
  deleteWhole,
  exportLines,
  furnish,
  openDynamoDb,
  openEmbedded,
  openPostgres,
  passphrase,
  refusal,
  type Site,
  secrets,
  start,
} from './rig.ts';

let [embedded, postgres, dynamoDb] = [] as Omit<Site, 'rows'>[] as [Site, Site, Site];
beforeAll(async () => {
  const sites = await Promise.all([openEmbedded(), hasPostgres ? openPostgres() : openEmbedded(), openDynamoDb()]);
  [embedded, postgres, dynamoDb] = sites as [Site, Site, Site];
});
afterAll(() => Promise.all([embedded, postgres, dynamoDb].map((site) => site?.close())));

/** All that an admin can read of a tenant, but for the audit records of its moves. */
async function contents(engine: Engine, admin: Access) {
  const { tasks } = await engine.tasks(admin).list();
  const records = engine.records(admin);
  const page = { offset: 0, limit: 100 };
  return {
    listed: tasks,
    tasks: await Promise.all(tasks.map(({ id }) => engine.tasks(admin).get(id))),
    pushes: await Promise.all(tasks.map(({ id }) => engine.tasks(admin).pushConfigs(id))),
    agents: Object.fromEntries(
      (await engine.agents.list(admin)).map(({ id, metadata, createdAt, backend }) => [
        id,
        [metadata, createdAt, backend],
      ]),
    ),
    keys: await engine.keys.list(admin),
    rows: [await records.tasks.sources({})[0]?.list(page), await records.messages.sources({})[0]?.list(page)],
    usage: await engine.usage.report(admin, { groupBy: ['day', 'agent', 'caller'] }),
    budgets: await engine.budgets.list(admin),
    audit: (await engine.audit.list(admin)).records.filter(({ action }) => !action.startsWith('tenant.')),
  };
}

test('a tenant moves from the embedded database to PostgreSQL to DynamoDB and back, and carries on', async () => {
  const [as, backend] = [newTenant(), createRemote()];
  const admin = as('root', 'admin');
  let engine = start(embedded.store, backend, { encryptionKeys: ['the first site has a key of its own'] });
  const { asking, key } = await furnish(engine, as);
  backend.isFull = true;
  const queued = await engine.tasks(as()).send({ text: 'Queued', agentId: 'buyer', contextId: 'chat' });
  await engine.tenants.suspend(admin);

  let before: Awaited<ReturnType<typeof contents>> | undefined;
  for (const { store } of [postgres, dynamoDb, embedded]) {
    const file = await exportLines(engine, admin);
    backend.isFull = false;
    before ??= await contents(engine, admin);
    for (const secret of secrets) expect(file.join('')).not.toContain(secret);
    await expect(deleteWhole(engine, admin)).rejects.toMatchObject(refusal('tenant-conflict', '2 of this tenant'));
    expect(await deleteWhole(engine, admin, 'keep')).toMatchObject({ status: 'deleted', unstoppedRuns: 1 });
    await engine.drain();

    engine = start(
      store,
      backend,
      store === postgres.store ? { encryptionKeys: ['and the second site has another key'] } : {},
    );
    if (store === embedded.store) await engine.tenants.declare(admin);
    const imported = await engine.tenants.import(admin, { passphrase, file });
    expect(imported).toMatchObject({ status: 'suspended', declared: true, copiedTasks: 2 });
    expect(await contents(engine, admin)).toEqual(before);
    expect(await engine.keys.verify(key)).toMatchObject({ partition: admin.partition });
  }
  expect(backend.runs.map(({ cancels }) => cancels)).toEqual([0, 0, 0]);

  await expect(engine.tenants.resume(admin)).rejects.toMatchObject(refusal('tenant-conflict', 'could run twice'));
  await engine.tenants.resume(admin, { copied: 'continue' });
  expect(await engine.tasks(as()).wait(queued.id)).toMatchObject({ status: 'completed' });
  expect(backend.runs[3]?.turn.config).toEqual({ manual_url: 'new', manual_key: 'agent-secret' });
  expect(backend.runs[3]?.turn.history.map(({ parts }) => parts)).toEqual(
    Array(2).fill([{ type: 'text', text: awkward }]),
  );
  await engine.tasks(admin).decide(asking.id, String(asking.pause?.id), { approved: true });
  await expect.poll(() => backend.runs[0]?.replies).toMatchObject([{ approved: true }]);
  backend.runs[0]?.push('Removed', 'end');
  expect(await engine.tasks(as()).wait(asking.id)).toMatchObject({ status: 'completed', answer: 'Removed' });
  expect(backend.runs).toHaveLength(4);

  // The note that ties a key to its inherited address came along.
  await engine.catalog.saveSetting(admin, { id: 'defaults', setting: { manual_url: 'elsewhere' } });
  expect((await engine.agents.resolve(admin, 'loose')).backend.problem).toContain('never sent to a new address');
  const actions = (await engine.audit.list(admin, { target: admin.partition })).records.map(({ action }) => action);
  const move = ['tenant.exported', 'tenant.import-started', 'tenant.imported'];
  expect(actions.toReversed().filter((action) => action !== 'tenant.declared')).toEqual([
    ...['tenant.suspended', ...move, ...move, ...move, 'tenant.resumed'],
  ]);
});

test('the copy that is left behind can fail its open tasks, and leaves their runs alone', async () => {
  const [as, backend] = [newTenant(), createRemote()];
  const [admin, engine] = [as('root', 'admin'), start(postgres.store, backend)];
  const tasks = engine.tasks(as());
  const asking = await tasks.wait((await tasks.send({ text: 'Risky' })).id);
  backend.isFull = true;
  const queued = await tasks.send({ text: 'Queued' });
  await engine.tenants.suspend(admin);
  await exportLines(engine, admin);
  backend.isFull = false;

  await engine.tenants.resume(admin, { copied: 'fail' });
  for (const { id } of [asking, queued])
    expect(await tasks.get(id)).toMatchObject({ status: 'failed', reason: expect.stringContaining('exported') });
  await tasks.wait((await tasks.send({ text: 'Afresh' })).id);
  expect(backend.runs.map(({ cancels }) => cancels)).toEqual([0, 0]);
});

test('an export needs a tenant that is suspended and at rest, from its first line to its last', async () => {
  const [as, backend] = [newTenant(), createRemote()];
  const admin = as('root', 'admin');
  const { tenants, tasks } = start(postgres.store, backend);
  const { id } = await tasks(as()).send({ text: 'Slow' });
  await expect(tenants.export(admin, { passphrase })).rejects.toMatchObject(refusal('tenant-conflict', 'Suspend it'));
  await expect.poll(() => backend.runs.length).toBe(1);
  await tenants.suspend(admin);
  await expect(tenants.export(admin, { passphrase: 'short' })).rejects.toMatchObject(refusal('invalid-request', '12'));
  await expect(tenants.export(admin, { passphrase })).rejects.toMatchObject(refusal('tenant-conflict', id));

  await tasks(admin).cancel(id);
  const lines = await tenants.export(admin, { passphrase });
  await tenants.resume(admin);
  await tenants.suspend(admin);
  await expect(Array.fromAsync(lines)).rejects.toMatchObject(refusal('tenant-conflict', 'during its export'));
});

test('a wrong, cut or damaged file is refused and leaves the tenant closed, until a whole one finishes it', async () => {
  const [as, other, backend] = [newTenant(), newTenant(), createRemote()];
  const admin = as('root', 'admin');
  const source = start(embedded.store, backend);
  await furnish(source, as);
  await source.tenants.suspend(admin);
  const [file, later] = [await exportLines(source, admin), await exportLines(source, admin)];
  const [header = ''] = file;
  let appendsLeft = 3;
  const log: Store['log'] = {
    ...postgres.store.log,
    append: (commit) =>
      appendsLeft-- === 0
        ? Promise.reject(new DaemonError('unavailable', 'Cut off.'))
        : postgres.store.log.append(commit),
  };
  const engine = start({ ...postgres.store, log }, backend);
  const load = (lines: string[], more = false) => engine.tenants.import(admin, { passphrase, file: lines, more });
  const isRefused = (attempt: Promise<unknown>, text: string) => expect(attempt).rejects.toThrow(text);

  await isRefused(load([]), 'no export of a tenant');
  await isRefused(load(['x'.repeat(5_000)]), 'no export of a tenant');
  await isRefused(load(file.with(0, header.replace('"version":1', '"version":2'))), 'version 2');
  await isRefused(engine.tenants.import(admin, { passphrase: `${passphrase}!`, file }), 'passphrase is wrong');
  await isRefused(engine.tenants.import(other('root', 'admin'), { passphrase, file }), `is of ${admin.partition}`);
  await isRefused(source.tenants.import(admin, { passphrase, file }), 'has data');
  expect(await engine.tenants.refusal(as())).toBeUndefined();

  await isRefused(load(file.with(4, String(file[4]).replace('"type"', '"typo"'))), 'Line 5 of the file is damaged');
  await isRefused(load(file.with(4, String(later[4]))), 'Line 5 of the file is damaged');
  await isRefused(load(file.toSpliced(4, 1)), 'Line 5 of the file is missing');
  await isRefused(load(file.toSpliced(1, 3)), 'Line 2 of the file is missing');
  await isRefused(load([header, String(file.at(-1))]), 'Line 2 of the file is missing');
  await isRefused(load(file), 'Cut off');
  await isRefused(load(file.slice(0, -1)), 'cut short');
  await isRefused(load(later), "Another file's import");
  await isRefused(engine.tasks(admin).list(), 'is being imported');
  await isRefused(engine.tenants.resume(admin, { copied: 'continue' }), 'is being imported');

  expect(await load(file.slice(0, 6), true)).toMatchObject({ status: 'importing' });
  const windows = [header, ...file.slice(6)].join('').replaceAll('\n', '\r\n');
  const imported = await load(windows.match(/.{1,999}/gsu) as string[]);
  expect(await contents(engine, admin)).toEqual(await contents(source, admin));
  expect(await load(file)).toEqual(imported);
});

test('deleting a cut import stops no run, since those belong to the source', async () => {
  const [as, backend] = [newTenant(), createRemote()];
  const admin = as('root', 'admin');
  const [source, target] = [start(embedded.store, backend), start(postgres.store, backend)];
  await source.tasks(as()).wait((await source.tasks(as()).send({ text: 'Risky' })).id);
  await source.tenants.suspend(admin);
  const file = await exportLines(source, admin);
  await target.tenants.import(admin, { passphrase, file: file.slice(0, -1), more: true });

  await deleteWhole(target, admin, 'stop');
  expect(backend.runs[0]?.cancels).toBe(0);
  await expect(target.tenants.import(admin, { passphrase, file })).rejects.toThrow('was deleted');
});

// Never write this file again: it stands for the exports that people keep.
test('a file of version 1 opens whole', async () => {
  const partition = 'a2a#acme';
  const admin: Access = { partition, principal: { subject: 'root', role: 'admin', partitions: [partition] } };
  const engine = start(postgres.store, createRemote());
  await engine.tenants.import(admin, { passphrase, file: createReadStream(`${import.meta.dirname}/export-v1.ndjson`) });
  expect((await engine.agents.resolve(admin, 'buyer')).backend.config).toEqual({
    manual_url: 'new',
    manual_key: 'agent-secret',
  });
  expect(await contents(engine, admin)).toMatchObject({
    tasks: [{ status: 'completed', answer: awkward }],
    keys: [{ name: 'billing' }],
    budgets: [{ limits: { tasks: 1_000 } }],
    rows: [{ length: 2 }, { length: 1 }],
  });
});
