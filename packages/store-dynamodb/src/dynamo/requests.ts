import { setTimeout as sleep } from 'node:timers/promises';
import { BatchGetCommand, BatchWriteCommand, type DynamoDBDocumentClient, QueryCommand } from '@aws-sdk/lib-dynamodb';
import pLimit from 'p-limit';
import { toStoreError, unavailable } from './errors.ts';
import { type Condition, type Item, placeholders } from './expression.ts';

export interface QueryOptions {
  localIndex?: string;
  globalIndex?: string;
  descending?: boolean;
  /** How many items will probably be enough. Pages grow from there. */
  expected?: number;
  /** Default: all. */
  attributes?: string[];
}

const keysPerGet = 100;
const requestsPerWrite = 25;
const batchTries = 8;
const maxPageSize = 10_000;

export function send<T>(request: Promise<T>): Promise<T> {
  return request.catch((error: unknown) => Promise.reject(toStoreError(error)));
}

/** Leaves most of the client's 50 connections to other work. */
export function inParallel<T, Result>(values: readonly T[], work: (value: T) => Promise<Result>): Promise<Result[]> {
  return pLimit(8).map(values, work);
}

/** Follows DynamoDB's pages, of at most 1 MB each, for as long as the caller reads on. */
export async function* query(
  client: DynamoDBDocumentClient,
  table: string,
  key: Condition,
  { localIndex, globalIndex, descending, expected = maxPageSize, attributes }: QueryOptions,
): AsyncGenerator<Item> {
  const projection = attributes && { text: attributes.map((name) => `#${name}`).join(', ') };
  let start: Item | undefined;
  let pageSize = Math.max(expected, 1);
  do {
    const command = new QueryCommand({
      TableName: table,
      IndexName: globalIndex ?? localIndex,
      KeyConditionExpression: key.text,
      ProjectionExpression: projection?.text,
      ...placeholders(key, projection),
      ConsistentRead: globalIndex === undefined,
      ScanIndexForward: !descending,
      Limit: Math.min(pageSize, maxPageSize),
      ExclusiveStartKey: start,
    });
    const page = await send(client.send(command));
    yield* page.Items ?? [];
    start = page.LastEvaluatedKey;
    pageSize *= 4;
  } while (start);
}

/** `attempt` returns what DynamoDB left unprocessed, which the SDK does not send again by itself. */
async function inBatches<T>(all: readonly T[], size: number, attempt: (batch: T[]) => Promise<T[]>): Promise<void> {
  const batches = Array.from({ length: Math.ceil(all.length / size) }, (_, index) =>
    all.slice(index * size, (index + 1) * size),
  );
  await inParallel(batches, async (batch) => {
    for (let stalls = 0; ; ) {
      const left = await attempt(batch);
      if (left.length === 0) return;
      if (left.length === batch.length && ++stalls === batchTries)
        throw unavailable('DynamoDB left a batch unprocessed');
      await sleep(Math.random() * 25 * 2 ** stalls);
      batch = left;
    }
  });
}

export async function getBatches(client: DynamoDBDocumentClient, table: string, keys: Item[]): Promise<Item[]> {
  const found: Item[] = [];
  // A batch that names a key twice is refused.
  const distinct = [...new Map(keys.map((key) => [JSON.stringify(key), key])).values()];
  await inBatches(distinct, keysPerGet, async (Keys) => {
    const result = await send(
      client.send(new BatchGetCommand({ RequestItems: { [table]: { Keys, ConsistentRead: true } } })),
    );
    found.push(...(result.Responses?.[table] ?? []));
    return result.UnprocessedKeys?.[table]?.Keys ?? [];
  });
  return found;
}

export function deleteBatches(client: DynamoDBDocumentClient, table: string, keys: Item[]): Promise<void> {
  return inBatches(keys, requestsPerWrite, async (batch) => {
    const requests = batch.map((Key) => ({ DeleteRequest: { Key } }));
    const result = await send(client.send(new BatchWriteCommand({ RequestItems: { [table]: requests } })));
    return result.UnprocessedItems?.[table]?.map((request) => request.DeleteRequest?.Key as Item) ?? [];
  });
}
