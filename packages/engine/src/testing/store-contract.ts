import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Store } from '../store/index.ts';
import { auditContract } from './audit.ts';
import { collectionContract } from './collections.ts';
import { bodies, claims, entry, newRef, writeLog } from './fixtures.ts';
import { leaseContract } from './leases.ts';
import { listingContract } from './listing.ts';
import { logContract } from './log.ts';
import { optionalContract } from './optional.ts';
import { partitionContract } from './partitions.ts';
import { usageContract } from './usage.ts';

/** A database on which a store can be opened, closed and opened again. */
export interface TestDatabase {
  open(): Promise<Store>;
  close(): Promise<void>;
  /** A failover can take back what was committed, so the store must honour `Commit.follows`. */
  mayLoseWrites?: boolean;
}

/**
 * What every store must do. Listings may lag, so the tests poll for them; everything else must be true at once.
 *
 * @example
 * storeContract(async () => ({ open, close }));
 */
export function storeContract(create: () => Promise<TestDatabase>): void {
  let database: TestDatabase;
  let store: Store;
  beforeAll(async () => {
    database = await create();
    store = await database.open();
  });
  afterAll(async () => {
    await store?.close();
    await database?.close();
  });

  describe('the log', () => logContract(() => store));
  describe('listings', () => listingContract(() => store));
  describe('leases and counters', () => leaseContract(() => store));
  describe('collections', () => collectionContract(() => store));
  describe('whole partitions', () => partitionContract(() => store));
  describe('optional members', () => optionalContract(() => store));
  describe('the audit trail', () => auditContract(() => store));
  describe('usage and budgets', () => usageContract(() => store));

  test('an entry loses unless it follows the one that its writer saw', async ({ skip }) => {
    if (!database.mayLoseWrites) return skip();
    const ref = newRef();
    await writeLog(store, ref, 1, { body: `é%${'x'.repeat(300_000)}` });
    for (const follows of ['e', 'é_', '%', 'x']) expect(await store.log.append(entry(ref, 2, { follows }))).toBe(false);
    expect(await store.log.append(entry(ref, 2, { follows: 'é%x' }))).toBe(true);
    expect(await store.log.append(entry(ref, 3, { follows: 'é%x' }))).toBe(false);
    expect(await store.log.append(entry(ref, 3, { follows: 'entry 2', compacts: true }))).toBe(true);
    expect(await store.log.append(entry(ref, 4, { follows: 'entry 3' }))).toBe(true);
    expect(await bodies(store, ref, 1)).toEqual(['entry 3', 'entry 4']);
  });

  test('logs and due work outlast the store that wrote them', async () => {
    const ref = newRef();
    await writeLog(store, ref, 2, { work: { owner: null, dueInMs: 0 } });
    await store.close();
    store = await database.open();
    await store.ping();
    expect(await bodies(store, ref)).toEqual(['entry 1', 'entry 2']);
    expect(await claims(store, ref)).toBe(true);
  });
}
