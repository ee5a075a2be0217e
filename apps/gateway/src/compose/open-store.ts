import { openEmbeddedStore, openPostgresStore, type Store } from '@a2a-gateway/a2a-daemon';
import type { Logger } from '@a2a-gateway/gateway-core';
import { messageOf } from '../config/config-error.ts';
import type { DatabaseConfig } from '../config/database.ts';

export async function openStore(database: DatabaseConfig, dataDirectory: string, logger: Logger): Promise<Store> {
  if (database.backend === 'embedded') return openEmbeddedStore({ directory: dataDirectory });
  try {
    return await openPostgresStore({ ...database.options, logger });
  } catch (error) {
    const { host, pathname } = new URL(database.options.url);
    const reason = messageOf((error instanceof Error && error.cause) || error);
    throw new Error(`Could not use PostgreSQL at ${host}${pathname} (set by DATABASE_URL or PG_*): ${reason}`);
  }
}
