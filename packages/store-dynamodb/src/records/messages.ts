import type { MessageRecord } from '@a2a-gateway/engine/store';
import type { Item } from '../dynamo/expression.ts';
import type { Items } from '../dynamo/items.ts';
import type { Table } from '../dynamo/table.ts';
import { decode } from './codec.ts';
import { Rows, type WriteOptions } from './rows.ts';
import { messageShape } from './shapes.ts';

function placeOf({ createdAt, id }: MessageRecord): string {
  return `${createdAt.toISOString()} ${id}`;
}

/**
 * Messages, and the order of each conversation's. A global index could lag behind the next turn, so the order is
 * kept as items that point to messages. A pointer is written first and checked when it is read.
 */
export class Messages extends Rows<MessageRecord> {
  readonly #gateway: Table;

  constructor(table: Table, gateway: Table) {
    super(table, gateway, messageShape);
    this.#gateway = gateway;
  }

  override async write(partition: string, message: MessageRecord, options: WriteOptions): Promise<boolean> {
    const { conversationKey, id } = message;
    if (conversationKey) await this.#conversation(partition, conversationKey).put(placeOf(message), { message_id: id });
    return super.write(partition, message, options);
  }

  protected override async deleteDependents(partition: string, item: Item): Promise<void> {
    const message = decode<MessageRecord>(messageShape, item);
    if (message.conversationKey) await this.#conversation(partition, message.conversationKey).delete(placeOf(message));
    await super.deleteDependents(partition, item);
  }

  async exchanges(
    partition: string,
    conversationKey: string,
    limit: number,
    maxBytes = Number.POSITIVE_INFINITY,
  ): Promise<string[]> {
    const pointers = this.#conversation(partition, conversationKey).query(undefined, {
      descending: true,
      expected: limit,
    });
    const exchanges: string[] = [];
    let room = maxBytes;
    while (exchanges.length < limit) {
      const places = new Map<unknown, string>();
      while (places.size < limit - exchanges.length) {
        const { done, value } = await pointers.next();
        if (done) break;
        places.set(value.item_id, String(value.message_id));
      }
      if (places.size === 0) break;
      for (const item of await this.items(partition, [...new Set(places.values())])) {
        const labels = decode<MessageRecord>(messageShape, item);
        if (labels.conversationKey !== conversationKey || !places.has(placeOf(labels))) continue;
        // Overflow is stored as JSON, which at most doubles an exchange.
        if ((await this.overflowBytes(partition, item)) / 2 > room) return exchanges;
        const exchange = (await this.load(partition, item))?.exchange;
        if (typeof exchange !== 'string') continue;
        room -= Buffer.byteLength(exchange);
        if (room < 0) return exchanges;
        exchanges.push(exchange);
      }
    }
    return exchanges;
  }

  #conversation(partition: string, conversationKey: string): Items {
    return this.#gateway.within(partition, 'conversation', conversationKey);
  }
}
