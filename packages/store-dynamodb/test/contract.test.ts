import { storeContract } from '@a2a-gateway/engine/testing';
import { startLocalDynamoDb } from '@a2a-gateway/testbed/dynamodb/local-dynamodb';
import { openDynamoDbStore } from '../src/index.ts';

storeContract(async () => {
  const { client, close } = await startLocalDynamoDb();
  return { open: () => openDynamoDbStore({ client, migrate: true }), close };
});
