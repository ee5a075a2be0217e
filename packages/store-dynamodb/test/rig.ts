import { startFaultyProxy } from '@a2a-gateway/testbed/dynamodb/faulty-proxy';
import { startLocalDynamoDb } from '@a2a-gateway/testbed/dynamodb/local-dynamodb';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { DynamoDBDocument, paginateScan } from '@aws-sdk/lib-dynamodb';
import { afterAll, afterEach, vi } from 'vitest';
import { openDynamoDbStore } from '../src/index.ts';

/** A sound store, and others whose requests go through a proxy, on one emulator. */
export async function startRig() {
  const local = await startLocalDynamoDb();
  const proxy = await startFaultyProxy(local.client.endpoint);
  const store = await openDynamoDbStore({ client: local.client, migrate: true });
  const viaProxy = (maxAttempts: number) =>
    openDynamoDbStore({ client: { ...local.client, endpoint: proxy.endpoint, maxAttempts } });
  const [fragile, retrying] = [await viaProxy(1), await viaProxy(3)];
  const admin = new DynamoDB(local.client);
  const documents = DynamoDBDocument.from(new DynamoDB(local.client));
  afterEach(() => {
    proxy.intercept = undefined;
  });
  afterAll(async () => {
    vi.useRealTimers();
    await Promise.all([store, fragile, retrying].map((opened) => opened.close()));
    admin.destroy();
    documents.destroy();
    await proxy.close();
    await local.close();
  });

  /** The ids of everything that a partition has in any table. */
  async function itemsOf(partition: string) {
    const found: string[] = [];
    for (const table of ['gateway', 'tasks', 'messages', 'agents']) {
      const scan = { TableName: `a2a-${table}`, ProjectionExpression: 'partition_key, item_id' };
      for await (const { Items = [] } of paginateScan({ client: documents }, scan))
        for (const item of Items) if (item.partition_key.includes(partition)) found.push(item.item_id ?? table);
    }
    return found;
  }
  return { client: local.client, proxy, store, fragile, retrying, admin, documents, itemsOf };
}
