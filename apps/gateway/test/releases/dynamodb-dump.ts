import type { LocalDynamoDb } from '@a2a-gateway/testbed/dynamodb/local-dynamodb';

// This speaks DynamoDB's own JSON, so that a dump depends on no code of the store's.
async function call({ client }: LocalDynamoDb, operation: string, input: object) {
  const headers = {
    'content-type': 'application/x-amz-json-1.0',
    'x-amz-target': `DynamoDB_20120810.${operation}`,
    'x-amz-date': '20270101T000000Z',
    authorization: 'AWS4-HMAC-SHA256 Credential=dummy, SignedHeaders=host, Signature=dummy',
  };
  const response = await fetch(client.endpoint, { method: 'POST', headers, body: JSON.stringify(input) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

const indexes = (all) => all?.map(({ IndexName, KeySchema, Projection }) => ({ IndexName, KeySchema, Projection }));

export async function dumpDynamoDb(database: LocalDynamoDb) {
  const dump = [];
  for (const TableName of (await call(database, 'ListTables', {})).TableNames) {
    const { Table } = await call(database, 'DescribeTable', { TableName });
    const table = {
      TableName,
      BillingMode: 'PAY_PER_REQUEST',
      KeySchema: Table.KeySchema,
      AttributeDefinitions: Table.AttributeDefinitions,
      LocalSecondaryIndexes: indexes(Table.LocalSecondaryIndexes),
      GlobalSecondaryIndexes: indexes(Table.GlobalSecondaryIndexes),
    };
    dump.push({ table, items: (await call(database, 'Scan', { TableName })).Items });
  }
  return dump;
}

export async function restoreDynamoDb(database: LocalDynamoDb, dump: Awaited<ReturnType<typeof dumpDynamoDb>>) {
  for (const { table, items } of dump) {
    const { TableName } = table;
    await call(database, 'CreateTable', table);
    while ((await call(database, 'DescribeTable', { TableName })).Table.TableStatus !== 'ACTIVE');
    for (const Item of items) await call(database, 'PutItem', { TableName, Item });
  }
}
