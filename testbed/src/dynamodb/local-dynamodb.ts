/// <reference path="./dynalite.d.ts" />
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import dynalite from 'dynalite';

export interface LocalDynamoDb {
  /** Settings for an AWS SDK client. */
  client: { endpoint: string; region: string; credentials: { accessKeyId: string; secretAccessKey: string } };
  /** Settings for a gateway process. */
  env: Record<string, string>;
  close(): Promise<void>;
}

/** Runs dynalite, a DynamoDB emulator, in this process and in memory. */
export async function startLocalDynamoDb(): Promise<LocalDynamoDb> {
  const server = dynalite({ createTableMs: 0 });
  server.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const region = 'us-east-1';
  return {
    client: { endpoint, region, credentials: { accessKeyId: 'dummy', secretAccessKey: 'dummy' } },
    env: {
      db_backend: 'dynamodb',
      initialize_tables: '1',
      region_name: region,
      aws_access_key_id: 'dummy',
      aws_secret_access_key: 'dummy',
      DYNAMODB_ENDPOINT: endpoint,
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
