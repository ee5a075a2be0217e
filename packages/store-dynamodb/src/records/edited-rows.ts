import type { EditedCollection } from '@a2a-gateway/engine/store';
import { compare, exists, join, lacks } from '../dynamo/expression.ts';
import { partitionKey } from '../dynamo/schema.ts';
import { Rows } from './rows.ts';

/** Agents and settings. */
export class EditedRows<T extends { id: string; updatedAt: Date }> extends Rows<T> implements EditedCollection<T> {
  async replace(partition: string, record: T, seen: T | undefined): Promise<boolean> {
    if (!seen) return this.write(partition, record, {}, lacks(partitionKey));
    // The condition needs the time as it is spelt in the item, which SilvaEngine may have written.
    const item = await this.item(partition, record.id);
    const time = item?.updated_at as string | null | undefined;
    if (!item || new Date(time ?? 0).getTime() !== seen.updatedAt.getTime()) return false;
    const isUnchanged = time === undefined ? lacks('updated_at') : compare('updated_at', '=', time);
    return this.write(partition, record, {}, join('AND', exists(partitionKey), isUnchanged));
  }
}
