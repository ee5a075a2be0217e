import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Store } from '../store/index.ts';
import { collectionContract } from './collections.ts';
import { bodies, claims, newRef, writeLog } from './fixtures.ts';
import { leaseContract } from './leases.ts';
import { listingContract } from './listing.ts';
import { logContract } from './log.ts';
import { optionalContract } from './optional.ts';

/** A database on which a store can be opened, closed and opened again. */
export interface TestDatabase {
  open(): Promise<Store>;
  close(): Promise<void>;
}

/** What every store must do. Listings may lag, so the tests poll for them; everything else must be true at once. */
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
  describe('optional members', () => optionalContract(() => store));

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
