import { openEmbeddedStore, openPostgresStore, type Store } from '@a2a-gateway/a2a-daemon';
import type { Logger } from '@a2a-gateway/gateway-core';
import type { DynamoDbStoreOptions } from '@a2a-gateway/store-dynamodb';
import { messageOf } from '../config/config-error.ts';
import type { DatabaseConfig } from '../config/database.ts';

async function openDynamoDb(options: DynamoDbStoreOptions): Promise<Store> {
  // The AWS SDK is slow to load.
  const { openDynamoDbStore } = await import('@a2a-gateway/store-dynamodb');
  try {
    return await openDynamoDbStore(options);
  } catch (error) {
    const reason = messageOf((error instanceof Error && error.cause) || error);
    throw new Error(`Could not use DynamoDB (set by db_backend, region_name, aws_* and DYNAMODB_*): ${reason}`);
  }
}

export async function openStore(database: DatabaseConfig, dataDirectory: string, logger: Logger): Promise<Store> {
  if (database.backend === 'embedded') return openEmbeddedStore({ directory: dataDirectory });
  if (database.backend === 'dynamodb') return openDynamoDb(database.options);
  try {
    return await openPostgresStore({ ...database.options, logger });
  } catch (error) {
    // Leaves out the credentials and the settings, which may hold a password too.
    const place = database.options.url.replace(/^\w+:\/\/([^/?]*@)?|\?.*$/gs, '');
    const reason = messageOf((error instanceof Error && error.cause) || error);
    throw new Error(`Could not use PostgreSQL at ${place} (set by DATABASE_URL or PG_*): ${reason}`);
  }
}
