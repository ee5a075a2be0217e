import type { AuditRecord, EditedCollection } from '@a2a-gateway/engine/store';
import { type Condition, compare, exists, join, lacks } from '../dynamo/expression.ts';
import { partitionKey } from '../dynamo/schema.ts';
import { Rows } from './rows.ts';

/** Agents and settings. */
export class EditedRows<T extends { id: string; updatedAt: Date }> extends Rows<T> implements EditedCollection<T> {
  async replace(partition: string, record: T, seen: T | undefined, audit?: AuditRecord): Promise<boolean> {
    const condition = seen ? await this.#asSeen(partition, seen) : lacks(partitionKey);
    return condition !== undefined && this.write(partition, record, { condition, audit });
  }

  async remove(partition: string, seen: T, audit?: AuditRecord): Promise<boolean> {
    const asSeen = await this.#asSeen(partition, seen);
    return asSeen !== undefined && this.deleteIf(partition, seen.id, asSeen, audit);
  }

  /** The condition needs the time as it is spelt in the item, which SilvaEngine may have written. */
  async #asSeen(partition: string, seen: T): Promise<Condition | undefined> {
    const item = await this.item(partition, seen.id);
    const time = item?.updated_at as string | null | undefined;
    if (!item || new Date(time ?? 0).getTime() !== seen.updatedAt.getTime()) return undefined;
    const isUnchanged = time === undefined ? lacks('updated_at') : compare('updated_at', '=', time);
    return join('AND', exists(partitionKey), isUnchanged);
  }
}
