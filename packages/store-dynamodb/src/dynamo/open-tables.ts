import { setTimeout as sleep } from 'node:timers/promises';
import {
  CreateTableCommand,
  DescribeTableCommand,
  type TableDescription,
  UpdateTimeToLiveCommand,
} from '@aws-sdk/client-dynamodb';
import type { DynamoDBDocumentClient } from '@aws-sdk/lib-dynamodb';
import { isNamed, toStoreError } from './errors.ts';
import { expiresAt, partitionKey, schemas, type TableSchema, tableDefinition } from './schema.ts';
import { Table } from './table.ts';

export type Tables = Record<keyof typeof schemas, Table>;

const creationTimeoutMs = 300_000;

/** Gives nothing if the call fails with the named error. */
async function unless<T>(expected: string, call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (isNamed(error, expected)) return undefined;
    throw toStoreError(error);
  }
}

async function describe(client: DynamoDBDocumentClient, TableName: string): Promise<TableDescription | undefined> {
  return (await unless('ResourceNotFoundException', client.send(new DescribeTableCommand({ TableName }))))?.Table;
}

async function whenCreated(client: DynamoDBDocumentClient, name: string): Promise<TableDescription> {
  const deadline = Date.now() + creationTimeoutMs;
  for (let waitMs = 20; Date.now() < deadline; waitMs = Math.min(waitMs * 2, 2_000)) {
    // A table can be reported missing for a moment after its creation.
    const table = await describe(client, name);
    if (table && table.TableStatus !== 'CREATING') return table;
    await sleep(waitMs);
  }
  throw new Error(`The DynamoDB table ${name} is still being created. Start again when it is active.`);
}

async function create(client: DynamoDBDocumentClient, name: string, schema: TableSchema): Promise<TableDescription> {
  // Another replica may be creating it too.
  const created = await unless(
    'ResourceInUseException',
    client.send(new CreateTableCommand(tableDefinition(name, schema))),
  );
  const table = await whenCreated(client, name);
  if (created && schema === schemas.gateway) {
    const expiry = { TableName: name, TimeToLiveSpecification: { AttributeName: expiresAt, Enabled: true } };
    // Expiry only frees the space of old rate counters, and emulators lack it.
    await unless('UnknownOperationException', client.send(new UpdateTimeToLiveCommand(expiry)));
  }
  return table;
}

function check(client: DynamoDBDocumentClient, name: string, schema: TableSchema, table: TableDescription): Table {
  const keys = table.KeySchema?.map(({ AttributeName }) => AttributeName).join(' and ');
  const wanted = `${partitionKey} and ${schema.range}`;
  const remedy = 'Choose another table prefix, or recreate the table.';
  if (keys !== wanted) throw new Error(`The DynamoDB table ${name} is keyed by ${keys}, not ${wanted}. ${remedy}`);
  const active = table.GlobalSecondaryIndexes?.filter(({ IndexStatus }) => IndexStatus === 'ACTIVE') ?? [];
  const indexes = new Set(
    [...active, ...(table.LocalSecondaryIndexes ?? [])].map(({ IndexName }) => String(IndexName)),
  );
  const existing = table.GlobalSecondaryIndexes?.map(({ IndexName }) => IndexName) ?? [];
  const missing = schema === schemas.gateway && schema.global?.find((index) => !existing.includes(index.name));
  if (missing) throw new Error(`The DynamoDB table ${name} lacks the index ${missing.name}. ${remedy}`);
  return new Table(client, name, schema.range, indexes);
}

export async function openTables(client: DynamoDBDocumentClient, prefix: string, mayCreate: boolean): Promise<Tables> {
  const found = await Promise.all(
    Object.entries(schemas).map(async ([key, schema]) => {
      const name = prefix + key;
      return { key, name, schema, table: await describe(client, name) };
    }),
  );
  const missing = found.filter(({ table }) => !table).map(({ name }) => name);
  if (missing.length > 0 && !mayCreate) {
    throw new Error(
      `DynamoDB lacks the tables ${missing.join(', ')}. Check the region, or have them created: set initialize_tables=1 (migrate in the library).`,
    );
  }
  const tables: Record<string, Table> = {};
  // Only one table with indexes may be in creation at a time.
  for (const { key, name, schema, table: existing } of found) {
    const table = existing ?? (await create(client, name, schema));
    tables[key] = check(
      client,
      name,
      schema,
      table.TableStatus === 'CREATING' ? await whenCreated(client, name) : table,
    );
  }
  return tables as Tables;
}
