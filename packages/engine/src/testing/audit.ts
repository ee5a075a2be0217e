import { beforeEach, expect, test } from 'vitest';
import type { AuditFilter, AuditStore, Store } from '../store/index.ts';
import {
  agentRecord,
  at,
  auditLine,
  entry,
  keyRecord,
  newPartition,
  newRef,
  settingRecord,
  taskRecord,
  writeLog,
} from './fixtures.ts';

/** Skipped for a store without `audit`. */
export function auditContract(store: () => Store): void {
  let trail: AuditStore;
  beforeEach(({ skip }) => {
    trail = store().audit ?? skip();
  });

  async function seconds(partition: string, filter: AuditFilter = {}, page = {}): Promise<number[]> {
    const records = await trail.list(partition, filter, { limit: 100, ...page });
    return records.map((record) => record.at.getUTCSeconds());
  }

  test('a record comes back whole, in its own partition, and a second with its id changes nothing', async () => {
    const partition = newPartition();
    const records = [
      auditLine(3, { unconfirmed: true }),
      auditLine(2, { details: { text: '€'.repeat(300_000) } }),
      auditLine(1, { actor: null, agentId: null, details: { text: "\0\ud800'", list: [1e300, null, {}] } }),
    ];
    for (const record of records) await trail.append(partition, record);
    await trail.append(partition, auditLine(1, { actor: 'mallory' }));
    expect(await trail.list(partition, {}, { limit: 10 })).toEqual(records);
    expect(await seconds(newPartition())).toEqual([]);
  });

  test('records are filtered and paged, the newest first', async () => {
    const partition = newPartition();
    const differences = [
      {},
      { actor: 'root' },
      { action: 'key.created', agentId: null },
      { target: 'b', agentId: 'b' },
      {},
    ];
    for (const [second, more] of differences.entries()) await trail.append(partition, auditLine(second, more));
    expect(await seconds(partition, { actor: 'root' })).toEqual([1]);
    expect(await seconds(partition, { action: 'key.created' })).toEqual([2]);
    expect(await seconds(partition, { target: 'b' })).toEqual([3]);
    expect(await seconds(partition, { agentIds: ['helper', 'b'], actor: 'olga' })).toEqual([4, 3, 0]);
    expect(await seconds(partition, { agentIds: [] })).toEqual([]);
    expect(await seconds(partition, { agentIds: ['helper'] }, { limit: 2 })).toEqual([4, 1]);
    expect(await seconds(partition, {}, { from: auditLine(1).id, before: auditLine(4).id })).toEqual([3, 2, 1]);
  });

  test('only the entry that wins leaves its records, and they outlive the task', async () => {
    const { log, tasks } = store();
    const ref = newRef();
    await writeLog(store(), ref, 1, { audit: [auditLine(1), auditLine(2)] });
    const rivals = [3, 4, 5];
    const won = await Promise.all(rivals.map((second) => log.append(entry(ref, 2, { audit: [auditLine(second)] }))));
    await tasks.delete(ref.partition, ref.taskId, auditLine(6));
    await tasks.delete(ref.partition, ref.taskId, auditLine(7));
    expect(await seconds(ref.partition)).toEqual([6, rivals[won.indexOf(true)], 2, 1]);
  });

  test('a write to a collection leaves its record only if it changes something', async () => {
    const { agents, settings, keys, tasks } = store();
    const partition = newPartition();
    const [first, second] = [agentRecord('a'), agentRecord('a', { updatedAt: at(9) })];
    await agents.replace(partition, first, undefined, auditLine(1));
    await agents.replace(partition, first, undefined, auditLine(51));
    await agents.replace(partition, second, first, auditLine(2));
    await agents.replace(partition, second, first, auditLine(52));
    await agents.remove?.(partition, first, auditLine(53));
    await (agents.remove?.(partition, second, auditLine(3)) ?? agents.delete(partition, 'a', auditLine(3)));
    await settings.put(partition, settingRecord('s'), auditLine(4));
    await settings.delete(partition, 'absent', auditLine(54));
    await settings.delete(partition, 's', auditLine(5));
    await keys.put(partition, keyRecord('k'), auditLine(6));
    await tasks.put(partition, taskRecord('plain', { caller: null }));
    await tasks.delete(partition, 'plain', auditLine(7));
    const wanted = [7, 6, 5, 4, 3, 2, 1].map((second) => auditLine(second));
    expect(await trail.list(partition, {}, { limit: 100 })).toEqual(wanted);
  });

  test('of several who replace a record at once, only the winner is recorded', async () => {
    const { agents } = store();
    const partition = newPartition();
    const rivals = [1, 2, 3, 4];
    const long = { details: { text: 'x'.repeat(50_000) } };
    const won = await Promise.all(
      rivals.map((second) => agents.replace(partition, agentRecord('a'), undefined, auditLine(second, long))),
    );
    expect(await seconds(partition)).toEqual([rivals[won.indexOf(true)]]);
  });
}
