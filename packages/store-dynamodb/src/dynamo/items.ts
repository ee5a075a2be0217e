import {
  DeleteCommand,
  type DynamoDBDocumentClient,
  GetCommand,
  PutCommand,
  UpdateCommand,
} from '@aws-sdk/lib-dynamodb';
import { isNamed, toStoreError } from './errors.ts';
import { type Condition, compare, type Item, join, placeholders } from './expression.ts';
import { deleteBatches, type QueryOptions, query, send } from './requests.ts';
import { type IndexSchema, partitionKey } from './schema.ts';

/** The result of a conditional write. */
export type Outcome =
  | { won: true; item?: Item }
  /** `retried`: an earlier try, whose answer was lost, may be the reason that the condition failed. */
  | { won: false; retried: boolean };

const maxRangeKeyBytes = 1024;

export function isKey(id: string): boolean {
  return id !== '' && Buffer.byteLength(id) <= maxRangeKeyBytes;
}

async function outcomeOf(write: Promise<{ Attributes?: Item }>): Promise<Outcome> {
  try {
    return { won: true, item: (await write).Attributes };
  } catch (error) {
    if (!isNamed(error, 'ConditionalCheckFailedException')) throw toStoreError(error);
    return { won: false, retried: error.$metadata.attempts !== 1 };
  }
}

/** The items under one hash key. Reads are strongly consistent, except through a global index. */
export class Items {
  readonly #client: DynamoDBDocumentClient;
  readonly #table: { name: string; rangeKey: string };
  readonly #hash: string;

  constructor(client: DynamoDBDocumentClient, table: { name: string; rangeKey: string }, hash: string) {
    this.#client = client;
    this.#table = table;
    this.#hash = hash;
  }

  async get(id: string): Promise<Item | undefined> {
    const input = { TableName: this.#table.name, Key: this.#key(id), ConsistentRead: true };
    return (await send(this.#client.send(new GetCommand(input)))).Item;
  }

  /** The outcome has the item that was replaced. */
  put(id: string, item: Item, condition?: Condition): Promise<Outcome> {
    const input = { ...this.#conditional(condition), Item: { ...item, ...this.#key(id) } };
    return outcomeOf(this.#client.send(new PutCommand({ ...input, ReturnValues: 'ALL_OLD' })));
  }

  /** The outcome has the item as it now is. */
  update(id: string, changes: Condition, condition: Condition): Promise<Outcome> {
    const input = { ...this.#conditional(condition, changes), Key: this.#key(id), UpdateExpression: changes.text };
    return outcomeOf(this.#client.send(new UpdateCommand({ ...input, ReturnValues: 'ALL_NEW' })));
  }

  /** The outcome has the item that was deleted. */
  delete(id: string, condition?: Condition): Promise<Outcome> {
    const input = { ...this.#conditional(condition), Key: this.#key(id) };
    return outcomeOf(this.#client.send(new DeleteCommand({ ...input, ReturnValues: 'ALL_OLD' })));
  }

  deleteMany(ids: readonly string[]): Promise<void> {
    return deleteBatches(
      this.#client,
      this.#table.name,
      ids.map((id) => this.#key(id)),
    );
  }

  async deleteRange(range: Condition): Promise<void> {
    const keys = await Array.fromAsync(this.query(range, { attributes: [partitionKey, this.#table.rangeKey] }));
    await deleteBatches(this.#client, this.#table.name, keys);
  }

  query(range?: Condition, options: Omit<QueryOptions, 'globalIndex'> = {}): AsyncGenerator<Item> {
    return query(this.#client, this.#table.name, join('AND', compare(partitionKey, '=', this.#hash), range), options);
  }

  /** Reads the items that have this hash key in a global index, which may lag. */
  queryIndex(index: IndexSchema, range: Condition | undefined, options: QueryOptions): AsyncGenerator<Item> {
    const key = join('AND', compare(index.hash, '=', this.#hash), range);
    return query(this.#client, this.#table.name, key, { ...options, globalIndex: index.name });
  }

  #key(id: string): Item {
    return { [partitionKey]: this.#hash, [this.#table.rangeKey]: id };
  }

  #conditional(condition?: Condition, changes?: Condition): { TableName: string; ConditionExpression?: string } {
    return { TableName: this.#table.name, ConditionExpression: condition?.text, ...placeholders(condition, changes) };
  }
}
