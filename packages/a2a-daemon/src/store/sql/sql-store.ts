import type { Commit, Store } from '@a2a-gateway/engine/store';
import { AppendBatcher } from './append-batcher.ts';
import { createAuditStore } from './audit-queries.ts';
import { createCollection, createEditedCollection, createKeyCollection, createTaskCollection } from './collections.ts';
import { type Database, gatewayTenant } from './database.ts';
import type { Driver } from './driver.ts';
import { isolate } from './isolation.ts';
import { createLeaseQueries } from './lease-queries.ts';
import { createLogQueries } from './log-queries.ts';
import { migrate } from './migrate.ts';
import { createPartitionStore } from './partition-queries.ts';
import { Presence } from './presence.ts';
import { createRateCounter } from './rate-counter.ts';
import { agents, messages, settings } from './schema.ts';
import { createUsageStore } from './usage-queries.ts';

async function readClock(database: Database): Promise<Date> {
  const sql = 'select extract(epoch from clock_timestamp())::float8 * 1000';
  const [row] = await database.rows(gatewayTenant, { sql, params: [] });
  return new Date(Number(row?.[0]));
}

interface SqlStoreOptions {
  migrate: boolean;
  exclusive: boolean;
  /** The `application_name` of a connection that stays open for as long as this process lives. */
  presenceName?: string;
}

function signed(commit: Commit, presence: Presence | undefined): Commit {
  const { work } = commit;
  return presence && work?.owner ? { ...commit, work: { ...work, owner: presence.sign(work.owner) } } : commit;
}

/** Migrates, proves isolation, and builds the store. If that fails, the driver is closed. */
export async function openSqlStore(driver: Driver, options: SqlStoreOptions): Promise<Store> {
  try {
    await migrate(driver, options.migrate);
    const database = await isolate(driver);
    const batcher = new AppendBatcher(database);
    const presence = options.presenceName ? new Presence(database, options.presenceName) : undefined;
    return {
      log: {
        append: (commit) => batcher.append(signed(commit, presence)),
        ...createLogQueries(database),
        ...createLeaseQueries(database, presence),
      },
      agents: createEditedCollection(database, agents),
      settings: createEditedCollection(database, settings),
      tasks: createTaskCollection(database),
      messages: createCollection(database, messages),
      keys: createKeyCollection(database),
      audit: createAuditStore(database),
      usage: createUsageStore(database),
      exclusive: options.exclusive,
      partitions: createPartitionStore(database),
      countRate: createRateCounter(database),
      async ping() {
        // It changes nothing, but a read-only server refuses it.
        await database.rows(gatewayTenant, { sql: 'delete from a2a_work where false', params: [] });
      },
      // An exclusive store runs on this process's clock.
      ...(!options.exclusive && { now: () => readClock(database) }),
      close: () => driver.close(),
    };
  } catch (error) {
    await driver.close();
    throw error;
  }
}
