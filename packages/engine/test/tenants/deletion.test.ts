import { hash } from 'node:crypto';
import { HandlerError } from '@a2a-gateway/handler';
import { hasPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DaemonError } from '../../src/index.ts';
import type { PartitionStore } from '../../src/store/index.ts';
import { newTenant } from '../tasks/rig.ts';
import { createRemote, deleteWhole, furnish, openDynamoDb, openPostgres, refusal, type Site, start } from './rig.ts';

const sites = [
  ...(hasPostgres ? [{ name: 'PostgreSQL', open: openPostgres }] : []),
  { name: 'DynamoDB', open: openDynamoDb },
];

/** Each retry moves a task in DynamoDB's index, where it is missing for a moment. */
const slowRetries = { tenantCheckMs: 20, retryMs: 1_000 };

describe.each(sites)('on $name', ({ open }) => {
  let site: Site;
  beforeAll(async () => {
    site = await open();
  });
  afterAll(() => site?.close());

  /** The engine's own notes on a tenant are under a digest of its name. */
  async function rowsOf(partition: string): Promise<string[]> {
    const marks = [partition, hash('sha256', partition).slice(0, 32)];
    return (await site.rows()).filter((row) => marks.some((mark) => row.includes(mark))).sort();
  }

  test("a deletion that dies is carried on elsewhere: runs stop, one row remains, and a neighbour's are as they were", async () => {
    const [as, neighbour, backend] = [newTenant(), newTenant(), createRemote()];
    const { partition } = as();
    const admin = as('root', 'admin');
    const first = start(site.store, backend);
    await furnish(first, neighbour);
    await first.tenants.suspend(neighbour('root', 'admin'));
    await first.drain();
    const real = site.store.partitions as PartitionStore;
    const purge: PartitionStore['purge'] = (...step) =>
      real.purge(...step).then(() => Promise.reject(new DaemonError('unavailable', 'Cut off.')));
    const [doomed, heir] = [
      start({ ...site.store, partitions: { ...real, purge } }, backend),
      start(site.store, backend),
    ];
    const { key } = await furnish(heir, as);
    await heir.tasks(as()).send({ text: 'Slow' });
    await expect.poll(() => backend.runs.length).toBe(7);
    // A lease is no data, and the neighbour's moves on whenever a replica looks at its approval.
    const neighbours = async () =>
      (await rowsOf(neighbour().partition)).filter((row) => !/^a2a_work|due_key/.test(row));
    const before = await neighbours();
    expect(before.length).toBeGreaterThan(30);

    await expect(deleteWhole(doomed, admin)).rejects.toThrow('Cut off');
    await expect(heir.tenants.declare(admin)).rejects.toMatchObject(refusal('tenant-conflict', 'is being deleted'));
    expect(await deleteWhole(heir, admin)).toMatchObject({ status: 'deleted', updatedBy: 'root', unstoppedRuns: 0 });
    // A cancel may be heard twice.
    expect(backend.runs.map(({ cancels }) => Math.min(cancels, 1))).toEqual([0, 0, 0, 1, 0, 0, 1]);
    expect(await rowsOf(partition)).toEqual([expect.stringMatching(/^a2a.settings (?=.*#tenants).*deleted/)]);
    expect(await neighbours()).toEqual(before);

    for (const access of [as(), admin])
      await expect(heir.tasks(access).send({ text: 'Again' })).rejects.toMatchObject(
        refusal('forbidden', 'was deleted'),
      );
    const { updatedAt } = await deleteWhole(heir, admin);
    await heir.tenants.declare(as('dana', 'admin'));
    await expect(heir.keys.verify(key)).rejects.toThrow('Invalid API key');
    expect((await heir.tasks(admin).list()).tasks).toEqual([]);
    expect((await heir.audit.list(admin)).records).toMatchObject([
      { action: 'tenant.declared', actor: 'dana', details: { deletedBy: 'root', deletedAt: updatedAt?.toISOString() } },
    ]);
  });

  test('nothing is removed while a run cannot be stopped, unless the admin leaves it', async () => {
    const cancel = () => Promise.reject(new HandlerError('No connection.', { code: 'unreachable' }));
    const [as, backend] = [newTenant(), createRemote({ cancel })];
    const [admin, engine] = [as('root', 'admin'), start(site.store, backend, { timing: slowRetries })];
    const { id } = await engine.tasks(as()).wait((await engine.tasks(as()).send({ text: 'Risky' })).id);
    await engine.tasks(as()).cancel(id);

    await expect(engine.tenants.delete(admin, { confirm: 'a2a#other' })).rejects.toThrow('its name again');
    expect(await engine.tenants.refusal(as())).toBeUndefined();
    await expect(deleteWhole(engine, admin)).rejects.toMatchObject(refusal('tenant-conflict', 'could not be stopped'));
    expect(await site.store.tasks.get(admin.partition, id)).toMatchObject({ status: 'CANCELED' });
    expect(await deleteWhole(engine, admin, 'keep')).toMatchObject({ status: 'deleted', unstoppedRuns: 1 });
    expect(await rowsOf(admin.partition)).toHaveLength(1);
  });

  test('a run that the list of due tasks misses once still holds the deletion back', async () => {
    const cancel = () => Promise.reject(new HandlerError('No connection.', { code: 'unreachable' }));
    const real = site.store.partitions as PartitionStore;
    let looks = 0;
    const ids: PartitionStore['ids'] = async (partition, list, cursor) =>
      list === 'dueTasks' && looks++ === 0 ? { ids: [] } : real.ids(partition, list, cursor);
    const as = newTenant();
    const engine = start({ ...site.store, partitions: { ...real, ids } }, createRemote({ cancel }), {
      timing: slowRetries,
    });
    const { id } = await engine.tasks(as()).wait((await engine.tasks(as()).send({ text: 'Risky' })).id);
    await engine.tasks(as()).cancel(id);
    await expect(deleteWhole(engine, as('root', 'admin'))).rejects.toThrow('could not be stopped');
  });

  test('a store that cannot reach a whole partition says so, and closes nothing', async () => {
    const [as, engine] = [newTenant(), start({ ...site.store, partitions: undefined }, createRemote())];
    await engine.tenants.declare(as('root', 'admin'));
    await expect(deleteWhole(engine, as('root', 'admin'))).rejects.toMatchObject({ code: 'not-supported' });
    expect(await engine.tenants.refusal(as())).toBeUndefined();
  });
});
