import { type DynamoDBDocumentClient, ScanCommand } from '@aws-sdk/lib-dynamodb';
import { type Condition, compare, type Item, join, placeholders } from './expression.ts';
import { Items } from './items.ts';
import { deleteBatches, getBatches, type QueryOptions, query, send } from './requests.ts';
import { type IndexSchema, partitionKey } from './schema.ts';

/**
 * DynamoDB has no row-level security, so tenants are kept apart here: this is the only place that makes a hash key.
 * SilvaEngine's tables use the bare partition. JSON keeps the pieces of a longer key from running together.
 */
export function hashKey(partition: string, ...scope: string[]): string {
  return scope.length === 0 ? partition : JSON.stringify([partition, ...scope]);
}

/** The hash key of the indexes that span tenants. */
export const everyTenant = 'all';

/** A table. Every way to reach its items, apart from `queue`, takes a partition first. */
export class Table {
  readonly name: string;
  readonly rangeKey: string;
  /** The indexes that were usable when the store opened. */
  readonly indexes: ReadonlySet<string>;
  readonly #client: DynamoDBDocumentClient;

  constructor(client: DynamoDBDocumentClient, name: string, rangeKey: string, indexes: ReadonlySet<string>) {
    this.#client = client;
    this.name = name;
    this.rangeKey = rangeKey;
    this.indexes = indexes;
  }

  within(partition: string, ...scope: string[]): Items {
    return new Items(this.#client, this, hashKey(partition, ...scope));
  }

  /** Those of the named items that exist, in no order. */
  getMany(partition: string, wanted: readonly { scope: string[]; id: string }[]): Promise<Item[]> {
    const keys = wanted.map(({ scope, id }) => ({ [partitionKey]: hashKey(partition, ...scope), [this.rangeKey]: id }));
    return getBatches(this.#client, this.name, keys);
  }

  /**
   * Deletes these partitions' items of any scope from one page of the table, and gives the start of the next. Only a
   * scan finds those that nothing points to, such as the entry of a writer that died before it could commit.
   */
  async deleteScoped(partitions: readonly string[], start: Item | undefined): Promise<Item | undefined> {
    const prefixes = partitions.map((partition) => hashKey(partition, '').slice(0, -'""]'.length));
    const projection = { text: `#${partitionKey}, #${this.rangeKey}` };
    const scan = new ScanCommand({
      ...{ TableName: this.name, ConsistentRead: true, ExclusiveStartKey: start },
      ProjectionExpression: projection.text,
      ...placeholders(projection),
    });
    const { Items = [], LastEvaluatedKey } = await send(this.#client.send(scan));
    const keys = Items.filter((key) => prefixes.some((prefix) => key[partitionKey].startsWith(prefix)));
    await deleteBatches(this.#client, this.name, keys);
    return LastEvaluatedKey;
  }

  /** Reads an index that spans tenants, the earliest first. */
  queue(index: IndexSchema, range?: Condition, options?: QueryOptions): AsyncGenerator<Item> {
    const key = join('AND', compare(index.hash, '=', everyTenant), range);
    return query(this.#client, this.name, key, { ...options, globalIndex: index.name });
  }
}
