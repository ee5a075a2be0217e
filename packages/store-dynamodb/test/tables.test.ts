import { expect, onTestFinished, test } from 'vitest';
import { agentRecord, entry, firstPage, ids, newRef } from '../../engine/src/testing/fixtures.ts';
import { openDynamoDbStore } from '../src/index.ts';
import { startRig } from './rig.ts';

const { client, proxy, admin, documents } = await startRig();

const keySchema = (range: string) => [
  { AttributeName: 'partition_key', KeyType: 'HASH' as const },
  { AttributeName: range, KeyType: 'RANGE' as const },
];

/** A table as SilvaEngine makes it. */
function createTable(TableName: string, range: string, indexed: string[] = []) {
  const indexes = indexed.map((name) => ({
    IndexName: `${name}-index`,
    KeySchema: keySchema(name),
    Projection: { ProjectionType: 'ALL' as const },
  }));
  return admin.createTable({
    TableName,
    BillingMode: 'PAY_PER_REQUEST',
    AttributeDefinitions: ['partition_key', range, ...indexed].map((AttributeName) => ({
      AttributeName,
      AttributeType: 'S',
    })),
    KeySchema: keySchema(range),
    LocalSecondaryIndexes: indexes.length > 0 ? indexes : undefined,
  });
}

test("uses SilvaEngine's tables and rows as they are", async () => {
  await createTable('old-agents', 'agent_id', ['status']);
  await createTable('old-tasks', 'task_id', ['status', 'priority']);
  await createTable('old-messages', 'message_id', ['status']);
  await createTable('old-settings', 'setting_id');
  const partition = 'a2a#acme';
  const time = (day: number) => `2026-07-0${day}T10:20:30.123456+0000`;
  const put = (table: string, item: object) =>
    documents.put({
      TableName: `old-${table}`,
      Item: {
        partition_key: partition,
        endpoint_id: 'a2a',
        part_id: 'acme',
        created_at: time(1),
        updated_at: time(1),
        ...item,
      },
    });
  await put('agents', { agent_id: 'helper', agent_name: 'Helper', status: 'active', metadata: { hermes_timeout: 30 } });
  await put('settings', { setting_id: 'defaults', setting: { hermes_model: 'm' } });
  await put('messages', { message_id: 'm', message_type: 'agent', status: 'sent', payload: { content: 'Hi' } });
  for (const [task_id, day, status] of [
    ['a', 2, 'COMPLETED'],
    ['b', 3, 'FAILED'],
    ['c', 1, 'COMPLETED'],
  ] as const)
    await put('tasks', {
      task_id,
      status,
      priority: 'medium',
      contextId: 'talk',
      created_at: time(day),
      createdAt: time(day),
    });

  const operations = new Set<string>();
  proxy.intercept = (call) => {
    operations.add(call.operation);
    return call.forward();
  };
  const store = await openDynamoDbStore({
    client: { ...client, endpoint: proxy.endpoint },
    tablePrefix: 'old-',
    migrate: true,
  });
  onTestFinished(() => store.close());
  expect(await store.agents.get(partition, 'helper')).toMatchObject({
    name: 'Helper',
    metadata: { hermes_timeout: 30 },
    createdAt: new Date('2026-07-01T10:20:30.123Z'),
  });
  expect((await store.settings.get(partition, 'defaults'))?.setting).toEqual({ hermes_model: 'm' });
  expect(await store.messages.list(partition, { status: 'sent' }, firstPage)).toMatchObject([
    { payload: { content: 'Hi' }, taskId: null },
  ]);
  expect(await store.tasks.get(partition, 'a')).toMatchObject({
    caller: null,
    contextId: 'talk',
    awaitingApproval: false,
  });
  expect(ids(await store.tasks.list(partition, {}, { offset: 0, limit: 2 }))).toEqual(['b', 'a']);
  expect(ids(await store.tasks.list(partition, { status: 'COMPLETED' }, firstPage))).toEqual(['a', 'c']);
  expect(await store.log.append(entry(newRef(partition, 'a'), 1))).toBe(false);
  expect(await store.log.append(entry(newRef(partition, 'new'), 1))).toBe(true);

  const seen = await store.agents.get(partition, 'helper');
  expect(await store.agents.replace(partition, agentRecord('helper'), seen)).toBe(true);
  await store.agents.put(partition, agentRecord('added'));
  const { Item } = await documents.get({
    TableName: 'old-agents',
    Key: { partition_key: partition, agent_id: 'added' },
  });
  expect(Item).toMatchObject({
    part_id: 'acme',
    metadata: { agent_type: 'hermes' },
    created_at: '2026-01-01T00:00:00.123000+0000',
  });
  expect(operations).toContain('UpdateTimeToLive');
  for (const operation of ['Scan', 'UpdateTable']) expect(operations).not.toContain(operation);
});

test('names the missing tables, and creates none unless asked', async () => {
  await expect(openDynamoDbStore({ client, tablePrefix: 'none-' })).rejects.toThrow(
    /none-agents, none-tasks.*initialize_tables/,
  );
  expect((await admin.listTables({})).TableNames).not.toContain('none-agents');
});

test('replicas that start together create the tables once', async () => {
  const stores = await Promise.all(
    [1, 2].map(() => openDynamoDbStore({ client, tablePrefix: 'race-', migrate: true })),
  );
  expect(await Promise.all(stores.map((store) => store.log.append(entry(newRef('a2a#acme'), 1))))).toContain(false);
  await Promise.all(stores.map((store) => store.close()));
});

test.each([
  ['keyed-', 'tasks', 'id', 'keyed by partition_key and id, not partition_key and task_id'],
  ['bare-', 'gateway', 'item_id', 'lacks the index listing-index'],
])('refuses a table of another shape: %s%s', async (tablePrefix, table, range, message) => {
  await createTable(tablePrefix + table, range);
  await expect(openDynamoDbStore({ client, tablePrefix, migrate: true })).rejects.toThrow(message);
});
