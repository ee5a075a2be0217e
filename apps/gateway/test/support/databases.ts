import { createDataDirectory } from '@a2a-gateway/testbed/database/data-directory';
import { hasPostgres, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { startLocalDynamoDb } from '@a2a-gateway/testbed/dynamodb/local-dynamodb';

interface TestDatabase {
  name: string;
  /** An empty database, and the variables that select it. */
  open(): Promise<{ env: Record<string, string>; close(): Promise<void> }>;
}

const embedded: TestDatabase = {
  name: 'the embedded database',
  async open() {
    const { path, remove } = await createDataDirectory();
    return { env: { GATEWAY_DATA_DIR: path }, close: remove };
  },
};

const postgres: TestDatabase = {
  name: 'PostgreSQL',
  async open() {
    const server = await startPostgres();
    return { env: { DATABASE_URL: await server.createDatabase('owner') }, close: server.close };
  },
};

const dynamoDb: TestDatabase = { name: 'DynamoDB', open: startLocalDynamoDb };

/** The databases that several processes can share. */
export const sharedDatabases: TestDatabase[] = [...(hasPostgres ? [postgres] : []), dynamoDb];

/** The end-to-end tests run on each of these. */
export const databases: TestDatabase[] = [embedded, ...sharedDatabases];
