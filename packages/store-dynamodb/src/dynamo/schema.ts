import type { CreateTableInput, KeySchemaElement, Projection } from '@aws-sdk/client-dynamodb';

export const partitionKey = 'partition_key';
export const expiresAt = 'expires_at';

export interface IndexSchema {
  name: string;
  hash: string;
  range: string;
  /** Default: all. */
  attributes?: string[];
}

export interface TableSchema {
  range: string;
  /** The range attributes of local indexes, each named `<attribute>-index`. */
  local?: string[];
  global?: IndexSchema[];
}

function listingIndex(name: string): IndexSchema {
  const attributes = ['caller', 'agent_id', 'context_id', 'status', 'awaiting_approval'];
  return { name: `${name}-index`, hash: `${name}_key`, range: 'position', attributes };
}

/** One tenant's tasks, by their last status change. */
export const listings = {
  all: listingIndex('listing'),
  caller: listingIndex('caller'),
  context: listingIndex('context'),
  approval: listingIndex('approval'),
};

/** The only indexes that span tenants. They hold ids, times and a flag. */
export const queues = {
  due: { name: 'due-index', hash: 'due_key', range: 'due_at', attributes: ['tenant', 'task_id', 'awaiting_approval'] },
  unsettled: {
    name: 'unsettled-index',
    hash: 'unsettled_key',
    range: 'unsettled_at',
    attributes: ['tenant', 'task_id'],
  },
} satisfies Record<string, IndexSchema>;

/** SilvaEngine's tables lack this index, so it is used only where it exists. */
export const byCreation: IndexSchema = { name: 'created_at-index', hash: partitionKey, range: 'created_at' };

export const schemas = {
  agents: { range: 'agent_id', local: ['status'] },
  tasks: { range: 'task_id', local: ['status', 'priority'], global: [byCreation] },
  messages: { range: 'message_id', local: ['status'], global: [byCreation] },
  settings: { range: 'setting_id' },
  keys: { range: 'key_id' },
  gateway: { range: 'item_id', global: [...Object.values(listings), ...Object.values(queues)] },
} satisfies Record<string, TableSchema>;

const numbers = [queues.due.range, queues.unsettled.range];

export function keySchema(hash: string, range: string): KeySchemaElement[] {
  return [
    { AttributeName: hash, KeyType: 'HASH' },
    { AttributeName: range, KeyType: 'RANGE' },
  ];
}

function projection(attributes?: string[]): Projection {
  return attributes ? { ProjectionType: 'INCLUDE', NonKeyAttributes: attributes } : { ProjectionType: 'ALL' };
}

export function tableDefinition(name: string, { range, local, global }: TableSchema): CreateTableInput {
  const keys = new Set([
    partitionKey,
    range,
    ...(local ?? []),
    ...(global ?? []).flatMap((index) => [index.hash, index.range]),
  ]);
  return {
    TableName: name,
    BillingMode: 'PAY_PER_REQUEST',
    AttributeDefinitions: [...keys].map((key) => ({
      AttributeName: key,
      AttributeType: numbers.includes(key) ? 'N' : 'S',
    })),
    KeySchema: keySchema(partitionKey, range),
    LocalSecondaryIndexes: local?.map((attribute) => ({
      IndexName: `${attribute}-index`,
      KeySchema: keySchema(partitionKey, attribute),
      Projection: projection(),
    })),
    GlobalSecondaryIndexes: global?.map((index) => ({
      IndexName: index.name,
      KeySchema: keySchema(index.hash, index.range),
      Projection: projection(index.attributes),
    })),
  };
}
