import { startLocalDynamoDb } from '@a2a-gateway/testbed/dynamodb/local-dynamodb';
import { storeContract } from '../../a2a-daemon/test/store/contract/store-contract.ts';
import { openDynamoDbStore } from '../src/index.ts';

storeContract(async () => {
  const { client, close } = await startLocalDynamoDb();
  return { open: () => openDynamoDbStore({ client, migrate: true }), close };
});
