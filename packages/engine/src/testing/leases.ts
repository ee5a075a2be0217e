import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import type { Store, TaskRef } from '../store/index.ts';
import { claims, entry, hour, newRef, taskRecord, writeLog } from './fixtures.ts';

export function leaseContract(store: () => Store): void {
  async function withWork(owner: string | null, dueInMs: number) {
    const ref = newRef();
    await writeLog(store(), ref, 1, { work: { owner, dueInMs } });
    return ref;
  }

  test('work can be claimed once it is due, and again when that lease ends', async () => {
    expect(await claims(store(), await withWork(null, hour))).toBe(false);
    expect(await claims(store(), await withWork('holder', hour))).toBe(false);
    const ref = await withWork('holder', 30);
    await expect.poll(() => claims(store(), ref, 'second', 30)).toBe(true);
    await expect.poll(() => claims(store(), ref, 'third')).toBe(true);
    expect(await claims(store(), ref)).toBe(false);
  });

  test('an entry leaves work alone, replaces it or ends it', async () => {
    const { log } = store();
    const [kept, replaced, ended] = [await withWork(null, 0), await withWork('holder', hour), await withWork(null, 0)];
    await log.append(entry(kept, 2));
    await log.append(entry(replaced, 2, { work: { owner: null, dueInMs: 0 } }));
    await log.append(entry(ended, 2, { work: null }));
    expect(await Promise.all([kept, replaced, ended].map((ref) => claims(store(), ref)))).toEqual([true, true, false]);
  });

  test('rivals get each due task once, from every partition, within their limit', async () => {
    const due = await Promise.all(Array.from({ length: 12 }, () => withWork(null, 0)));
    const later = await withWork(null, hour);
    const claimed: TaskRef[] = [];
    const round = async () => {
      const rivals = ['a', 'b', 'c'].map((owner) => store().log.claimDue({ owner, leaseMs: hour, limit: 3 }));
      for (const refs of await Promise.all(rivals)) {
        if (refs.length > 3) throw new Error('A claim passed its limit');
        claimed.push(...refs);
      }
      return claimed;
    };
    await expect.poll(round).toEqual(expect.arrayContaining(due));
    expect(new Set(claimed.map((ref) => JSON.stringify(ref))).size).toBe(claimed.length);
    expect(claimed).not.toContainEqual(later);
  });

  test('of rivals for one task, one wins, and other tasks stay due', async () => {
    const [ref, other] = [await withWork(null, 0), await withWork(null, 0)];
    const won = await Promise.all(['a', 'b', 'c', 'd', 'e'].map((owner) => claims(store(), ref, owner)));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect(await claims(store(), other)).toBe(true);
  });

  test('renewal extends any lease, and neither delays unowned work nor creates any', async () => {
    const { log } = store();
    const tasks = [await withWork('me', 0), await withWork('other', 0), await withWork(null, 0), newRef(), newRef()];
    await writeLog(store(), tasks[3] as TaskRef, 1);
    await log.renew({ owner: 'me', leaseMs: hour, tasks });
    await log.renew({ owner: 'me', leaseMs: 0, tasks: tasks.slice(3) });
    expect(await Promise.all(tasks.map((ref) => claims(store(), ref)))).toEqual([false, false, true, false, false]);
    expect(await log.append(entry(tasks[4] as TaskRef, 1))).toBe(true);
  });

  test("dropping work never touches another owner's", async () => {
    const ref = await withWork('holder', 0);
    await store().log.dropWork(ref, 'stranger');
    await store().log.dropWork(newRef(), 'stranger');
    expect(await claims(store(), ref)).toBe(true);
  });

  test('counts the approvals that wait in all partitions', async () => {
    const { log } = store();
    const before = await log.countPendingApprovals();
    const refs = [await withWork(null, hour), await withWork('holder', hour)];
    for (const ref of refs) {
      await log.append(entry(ref, 2, { record: taskRecord('task', { awaitingApproval: true }) }));
      await log.append(entry(ref, 3, { work: { owner: null, dueInMs: hour } }));
    }
    await expect.poll(() => log.countPendingApprovals()).toBe(before + 2);
    await log.append(entry(refs[0] as TaskRef, 4, { record: taskRecord('task') }));
    await store().tasks.delete((refs[1] as TaskRef).partition, 'task');
    await expect.poll(() => log.countPendingApprovals()).toBe(before);
  });

  test('a rate counter loses no concurrent addition, and is kept by key', async () => {
    const key = randomUUID();
    const results = await Promise.all(Array.from({ length: 10 }, () => store().countRate(key, 2, hour)));
    expect(results.map(({ count }) => count).sort((a, b) => a - b)).toEqual([2, 4, 6, 8, 10, 12, 14, 16, 18, 20]);
    const { resetsInMs } = await store().countRate(key, 1, 5 * hour);
    expect(resetsInMs).toBeGreaterThan(hour / 2);
    expect(resetsInMs).toBeLessThanOrEqual(hour);
    expect((await store().countRate(`${key}x`, 1, hour)).count).toBe(1);
  });

  test('a rate counter restarts after its window, however often it is used', async () => {
    const key = randomUUID();
    await store().countRate(key, 5, 100);
    await expect.poll(async () => (await store().countRate(key, 1, hour)).count).toBe(1);
  });
}
