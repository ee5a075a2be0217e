import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Store } from '@a2a-gateway/engine/store';
import type { PGlite } from '@electric-sql/pglite';
import { type Driver, type Rows, textTypeIds } from './sql/driver.ts';
import { openSqlStore } from './sql/sql-store.ts';

/** Settings for `openEmbeddedStore`. */
export interface EmbeddedStoreOptions {
  /** Where to keep the data. Without it, the data lives in memory. */
  directory?: string;
}

/** A killed process leaves its lock behind, and the lock counts as abandoned after this long. */
const staleLockMs = 10_000;

/** PGlite has no lock of its own, and two processes on one directory lose each other's writes. */
async function lockDirectory(directory: string): Promise<() => Promise<void>> {
  const { lock } = await import('proper-lockfile');
  await mkdir(directory, { recursive: true, mode: 0o700 });
  try {
    return await lock(directory, {
      lockfilePath: join(directory, 'lock'),
      stale: staleLockMs,
      update: 1_000,
      retries: { retries: staleLockMs / 500 + 3, factor: 1, minTimeout: 500 },
    });
  } catch (cause) {
    if (Reflect.get(Object(cause), 'code') !== 'ELOCKED') throw cause;
    throw new Error(
      `Another process is using the data directory ${directory}. Stop it, choose another directory, or use PostgreSQL to run several.`,
    );
  }
}

function createDriver(pglite: PGlite, unlock: (() => Promise<void>) | undefined): Driver {
  const asText = Object.fromEntries(textTypeIds.map((id) => [id, (value: string): string => value]));
  const options = { rowMode: 'array', parsers: asText, serializers: asText } as const;
  let isClosed = false;
  return {
    async batch(statements) {
      // PGlite answers in microtasks, so back-to-back queries would starve timers and sockets.
      await setImmediate();
      if (isClosed) throw Object.assign(new Error('The embedded database is closed'), { code: 'CONNECTION_ENDED' });
      return pglite.transaction(async (transaction) => {
        const results: Rows[] = [];
        for (const { sql, params } of statements) {
          results.push((await transaction.query<unknown[]>(sql, params, options)).rows);
        }
        return results;
      });
    },
    async script(sql) {
      await pglite.exec(sql);
    },
    async close() {
      isClosed = true;
      // An empty transaction waits its turn behind any that are running.
      await pglite.transaction(async () => {});
      await pglite.close();
      await unlock?.();
    },
  };
}

/**
 * Opens a store on PGlite, for one process. It needs the optional `@electric-sql/pglite` package.
 *
 * @example
 * const store = await openEmbeddedStore({ directory: './data' });
 */
export async function openEmbeddedStore({ directory }: EmbeddedStoreOptions = {}): Promise<Store> {
  const { PGlite } = await import('@electric-sql/pglite');
  const unlock = directory === undefined ? undefined : await lockDirectory(directory);
  const pglite = await PGlite.create(directory && join(directory, 'database')).catch(async (error: unknown) => {
    await unlock?.();
    throw error;
  });
  return openSqlStore(createDriver(pglite, unlock), { migrate: true, exclusive: true });
}
