import type { AuditRecord, Collection, Filter } from '@a2a-gateway/engine/store';
import { deleteChunks, leastBytes, newWriteId, readChunks, writeChunks } from '../dynamo/chunks.ts';
import { type Condition, compare, exists, type Item, join, lacks } from '../dynamo/expression.ts';
import { type Items, isKey } from '../dynamo/items.ts';
import { inParallel } from '../dynamo/requests.ts';
import { byCreation, partitionKey } from '../dynamo/schema.ts';
import type { Table } from '../dynamo/table.ts';
import { decode, encode } from './codec.ts';
import type { Shape } from './shapes.ts';
import { Trail } from './trail.ts';

/** Marks a row as written for a task's log, and says for which entry. */
export const logVersion = 'log_version';

const statusIndex = 'status-index';

export interface WriteOptions {
  /** Attributes beyond the record's. */
  extra?: Item;
  condition?: Condition;
  audit?: AuditRecord;
}

/** The records of one table. Fields that no item can hold go to the gateway's table, and the row names them. */
export class Rows<T extends { id: string }> implements Collection<T> {
  readonly #table: Table;
  readonly #gateway: Table;
  readonly #shape: Shape<T>;
  readonly #trail: Trail;

  constructor(table: Table, gateway: Table, shape: Shape<T>) {
    this.#table = table;
    this.#gateway = gateway;
    this.#shape = shape;
    this.#trail = new Trail(gateway);
  }

  async get(partition: string, id: string): Promise<T | undefined> {
    return this.load(partition, await this.item(partition, id));
  }

  async item(partition: string, id: string): Promise<Item | undefined> {
    return isKey(id) ? await this.#table.within(partition).get(id) : undefined;
  }

  /** Those that exist, in the order asked for. */
  async items(partition: string, ids: readonly string[]): Promise<Item[]> {
    const items = await this.#table.getMany(
      partition,
      ids.map((id) => ({ scope: [], id })),
    );
    const byId = new Map(items.map((item) => [this.#idOf(item), item]));
    return ids.map((id) => byId.get(id)).filter((item) => item !== undefined);
  }

  /** The record of an item, with the fields that overflowed. */
  async load(partition: string, item: Item | undefined): Promise<T | undefined> {
    if (!item?.overflow) return item && decode(this.#shape, item);
    const id = this.#idOf(item);
    const text = await readChunks(this.#overflow(partition, id), String(item.overflow));
    if (text !== undefined) return decode(this.#shape, { ...item, ...JSON.parse(text) });
    const current = await this.item(partition, id);
    // The row has been replaced, or else is half deleted.
    return current?.overflow === item.overflow ? undefined : this.load(partition, current);
  }

  /** The least that `load` would read beyond the item. */
  async overflowBytes(partition: string, item: Item): Promise<number> {
    return item.overflow ? leastBytes(this.#overflow(partition, this.#idOf(item)), String(item.overflow)) : 0;
  }

  async list(partition: string, filter: Filter<T>, page: Parameters<Collection<T>['list']>[2]): Promise<T[]> {
    const { offset, limit, withoutExchange } = page;
    const isSorted = this.#table.indexes.has(byCreation.name);
    const end = offset + limit;
    const found: Item[] = [];
    for await (const item of this.#matching(partition, filter, end + 1)) {
      // The index leaves equal times in no order, so all that tie with the page's last are needed.
      if (isSorted && found.length >= end && item.created_at !== found.at(-1)?.created_at) break;
      found.push(item);
    }
    const order = (item: Item): string => `${item.created_at ?? ''} ${this.#idOf(item)}`;
    found.sort((a, b) => (order(a) < order(b) ? 1 : -1));
    const records = await inParallel(found.slice(offset, end), async (item) =>
      // Only its exchange overflows from a message of a conversation.
      withoutExchange && item.conversation_key ? decode(this.#shape, item) : this.load(partition, item),
    );
    return records.filter((record) => record !== undefined);
  }

  async count(partition: string, filter: Filter<T>, atMost: number): Promise<number> {
    let count = 0;
    for await (const _ of this.#matching(partition, filter, atMost)) if (++count >= atMost) break;
    return Math.min(count, atMost);
  }

  put(partition: string, record: T, audit?: AuditRecord): Promise<boolean> {
    return this.write(partition, record, { audit });
  }

  /** Writes the record if the condition holds. */
  async write(partition: string, record: T, { extra, condition, audit }: WriteOptions): Promise<boolean> {
    const { item, overflow } = encode(this.#shape, record);
    const [endpoint_id, part_id] = partition.split('#');
    const chunks = this.#overflow(partition, record.id);
    const writeId = overflow && newWriteId();
    if (writeId) await writeChunks(chunks, writeId, JSON.stringify(overflow));
    const row = { ...item, ...extra, endpoint_id, part_id, overflow: writeId };
    const outcome = await this.#trail.around(partition, audit, () =>
      this.#table.within(partition).put(record.id, row, condition),
    );
    if (outcome.won) {
      const replaced = outcome.item?.overflow;
      if (replaced && replaced !== writeId) await deleteChunks(chunks, String(replaced));
    } else if (writeId && (await this.item(partition, record.id))?.overflow !== writeId) {
      await deleteChunks(chunks, writeId);
    }
    return outcome.won;
  }

  delete(partition: string, id: string, audit?: AuditRecord): Promise<void> {
    return this.deleteVersion(partition, id, () => true, audit);
  }

  /** Deletes the row if `applies` accepts its log version. The row goes last, so that a second try finds the rest. */
  async deleteVersion(
    partition: string,
    id: string,
    applies: (version?: string) => boolean,
    audit?: AuditRecord,
  ): Promise<void> {
    const item = await this.item(partition, id);
    const version = item?.[logVersion] as string | undefined;
    if (!item || !applies(version)) return;
    const unchanged = version
      ? compare(logVersion, '=', version)
      : join('AND', exists(partitionKey), lacks(logVersion));
    const outcome = await this.#trail.around(partition, audit, async () => {
      await this.deleteDependents(partition, item);
      return this.#table.within(partition).delete(id, unchanged);
    });
    if (!outcome.won) return this.deleteVersion(partition, id, applies, audit);
    if (outcome.item && outcome.item.overflow !== item.overflow) await this.deleteDependents(partition, outcome.item);
  }

  /** The row goes first, since it has to stay whole if the condition fails. */
  protected async deleteIf(partition: string, id: string, condition: Condition, audit?: AuditRecord): Promise<boolean> {
    const outcome = await this.#trail.around(partition, audit, () =>
      this.#table.within(partition).delete(id, condition),
    );
    if (outcome.won && outcome.item) await this.deleteDependents(partition, outcome.item);
    return outcome.won;
  }

  protected async deleteDependents(partition: string, item: Item): Promise<void> {
    if (item.overflow) await deleteChunks(this.#overflow(partition, this.#idOf(item)), String(item.overflow));
  }

  #idOf(item: Item): string {
    return String(item[this.#table.rangeKey]);
  }

  #overflow(partition: string, id: string): Items {
    return this.#gateway.within(partition, 'overflow', this.#table.rangeKey, id);
  }

  #candidates(
    partition: string,
    { id, status }: { id?: string; status?: string },
    expected: number,
  ): AsyncGenerator<Item> {
    const { indexes, rangeKey } = this.#table;
    const items = this.#table.within(partition);
    if (id && isKey(id)) return items.query(compare(rangeKey, '=', id));
    if (indexes.has(byCreation.name)) return items.queryIndex(byCreation, undefined, { descending: true, expected });
    if (status && isKey(status) && indexes.has(statusIndex))
      return items.query(compare('status', '=', status), { localIndex: statusIndex });
    return items.query();
  }

  /** DynamoDB charges for what it reads before it filters, so filtering here costs no more. */
  async *#matching(partition: string, filter: Filter<T>, expected: number): AsyncGenerator<Item> {
    const wanted = Object.entries(filter).filter(([, value]) => value !== undefined);
    for await (const item of this.#candidates(partition, filter, expected)) {
      if (wanted.every(([field, value]) => item[this.#shape[field as keyof T]] === value)) yield item;
    }
  }
}
