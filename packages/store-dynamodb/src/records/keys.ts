import type { AuditRecord, KeyCollection, KeyRecord } from '@a2a-gateway/engine/store';
import { compare, join, lacks } from '../dynamo/expression.ts';
import { Rows } from './rows.ts';

export class Keys extends Rows<KeyRecord> implements KeyCollection {
  swap(partition: string, record: KeyRecord, seen: KeyRecord, audit?: AuditRecord): Promise<boolean> {
    const condition = join('AND', compare('hash', '=', seen.hash), lacks('revoked_at'));
    return this.write(partition, record, { condition, audit });
  }
}
