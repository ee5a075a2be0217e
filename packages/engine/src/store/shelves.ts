import { hash } from 'node:crypto';
import type { Json } from '@a2a-gateway/handler';
import type { SettingRecord } from './records.ts';
import type { Store } from './store.ts';

const pageSize = 200;

/** Each tenant has its own of these, which are exported and deleted with it. */
export const tenantShelves = ['trust', 'retired'] as const;

/** The engine's own notes: settings rows in a partition that starts with `#`, which no request can name. */
export class Shelf {
  readonly partition: string;
  readonly #store: Store;

  /** With `owner`, such as a tenant, each has a shelf of its own. */
  constructor(store: Store, ...[name, owner]: [string] | [(typeof tenantShelves)[number] | 'line', string]) {
    this.#store = store;
    this.partition = owner === undefined ? `#${name}` : `#${name}:${hash('sha256', owner).slice(0, 32)}`;
  }

  get(id: string): Promise<SettingRecord | undefined> {
    return this.#store.settings.get(this.partition, id);
  }

  async put(id: string, setting: Json = {}): Promise<void> {
    // One time of creation for all keeps the order of pages while notes are written again.
    const times = { createdAt: new Date(0), updatedAt: new Date() };
    await this.#store.settings.put(this.partition, { id, setting, updatedBy: null, ...times });
  }

  delete(id: string): Promise<void> {
    return this.#store.settings.delete(this.partition, id);
  }

  /** A note may be missed if others are added or deleted meanwhile. */
  async *all(): AsyncGenerator<SettingRecord> {
    for (let offset = 0; ; offset += pageSize) {
      const page = await this.#store.settings.list(this.partition, {}, { offset, limit: pageSize });
      yield* page;
      if (page.length < pageSize) return;
    }
  }
}
