import type { AuditFilter, AuditRecord, AuditStore } from '@a2a-gateway/engine/store';
import { deleteChunks, readChunks, writeChunks } from '../dynamo/chunks.ts';
import { between, changes, exists, type Item, lacks } from '../dynamo/expression.ts';
import type { Items, Outcome } from '../dynamo/items.ts';
import { partitionKey } from '../dynamo/schema.ts';
import type { Table } from '../dynamo/table.ts';

/** Longer details are kept apart, so that a filter does not pay to read past them. */
const maxInlineBytes = 4_000;

function matches(item: Item, { agentIds, ...fields }: AuditFilter): boolean {
  const isOfAgent = agentIds?.some((id) => id === item.agent_id) ?? true;
  return isOfAgent && Object.entries(fields).every(([name, value]) => value === undefined || item[name] === value);
}

/** The audit trail: one item for each record, in the order of their ids. */
export class Trail implements AuditStore {
  readonly #gateway: Table;

  constructor(gateway: Table) {
    this.#gateway = gateway;
  }

  async append(partition: string, record: AuditRecord): Promise<void> {
    const { id, at, actor, action, target, agentId, unconfirmed } = record;
    const text = JSON.stringify(record.details);
    const details = Buffer.byteLength(text) <= maxInlineBytes ? text : undefined;
    if (!details) await writeChunks(this.#details(partition), id, text);
    const item = { at: at.toISOString(), actor, action, target, agent_id: agentId, details, unconfirmed };
    await this.#records(partition).put(id, item, lacks(partitionKey));
  }

  /** Two items cannot be written as one. So the record goes first, and is marked until the write's outcome is known. */
  async around(partition: string, record: AuditRecord | undefined, write: () => Promise<Outcome>): Promise<Outcome> {
    if (!record) return write();
    await this.append(partition, { ...record, unconfirmed: true });
    const outcome = await write();
    // The outcome stands whatever happens here, and a record that stays marked is still true.
    await this.#conclude(partition, record.id, outcome).catch(() => {});
    return outcome;
  }

  async list(partition: string, filter: AuditFilter, page: Parameters<AuditStore['list']>[2]): Promise<AuditRecord[]> {
    const { from = '0', before = 'g', limit } = page;
    const records: AuditRecord[] = [];
    if (from >= before) return records;
    const options = { descending: true, expected: limit + 1 };
    for await (const item of this.#records(partition).query(between('item_id', from, before), options)) {
      const record = item.item_id !== before && matches(item, filter) && (await this.#load(partition, item));
      if (record && records.push(record) === limit) break;
    }
    return records;
  }

  async #conclude(partition: string, id: string, outcome: Outcome): Promise<void> {
    if (outcome.won) {
      await this.#records(partition).update(id, changes({ unconfirmed: null }), exists(partitionKey));
    } else if (!outcome.retried) {
      const deleted = await this.#records(partition).delete(id);
      if (deleted.won && !deleted.item?.details) await deleteChunks(this.#details(partition), id);
    }
  }

  /** Gives nothing for a record that is being taken back, as its write lost. */
  async #load(partition: string, item: Item): Promise<AuditRecord | undefined> {
    const id = String(item.item_id);
    const text = (item.details as string | undefined) ?? (await readChunks(this.#details(partition), id));
    if (text === undefined) return undefined;
    return {
      ...{ id, at: new Date(String(item.at)), action: String(item.action), target: String(item.target) },
      actor: item.actor as string | null,
      agentId: item.agent_id as string | null,
      details: JSON.parse(text),
      ...(item.unconfirmed === true && { unconfirmed: true }),
    };
  }

  #records(partition: string): Items {
    return this.#gateway.within(partition, 'audit');
  }

  #details(partition: string): Items {
    return this.#gateway.within(partition, 'audit-details');
  }
}
