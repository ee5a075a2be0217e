import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { saveRow } from '../agents/save-row.ts';
import type { SettingRecord } from '../store/records.ts';
import { Shelf } from '../store/shelves.ts';
import type { Store } from '../store/store.ts';
import { type Standing, type Tenant, unrecorded } from './tenant.ts';

const versionId = 'tenants';

function standingIn(row: SettingRecord | undefined): Standing {
  return (row?.setting as Standing | undefined) ?? unrecorded;
}

function toTenant(partition: string, row: SettingRecord | undefined): Tenant {
  const { status, declared, copiedTasks = 0, unstoppedRuns = 0 } = standingIn(row);
  const { updatedAt = null, updatedBy = null } = row ?? {};
  return { partition, status, declared, copiedTasks, unstoppedRuns, updatedAt, updatedBy };
}

/** Which tenants there are, and how each stands. Row-level security hides both, so they are kept on shelves. */
export class TenantRegister {
  /** The partitions that have stored anything. The first release notes those with tasks here too. */
  readonly used: Shelf;
  readonly #store: Store;
  readonly #records: Shelf;
  readonly #versions: Shelf;
  readonly #noted = new LRUCache<string, true>({ maxSize: 100_000, sizeCalculation: () => 1 });

  constructor(store: Store) {
    this.#store = store;
    this.used = new Shelf(store, 'partitions');
    this.#records = new Shelf(store, 'tenants');
    this.#versions = new Shelf(store, 'versions');
  }

  async note(partition: string): Promise<void> {
    if (this.#noted.has(partition)) return;
    this.#noted.set(partition, true);
    // If it fails, the partition's next write tries again.
    await this.used.put(partition).catch(() => this.#noted.delete(partition));
  }

  async standing(partition: string): Promise<Standing> {
    return standingIn(await this.#records.get(partition));
  }

  async get(partition: string): Promise<Tenant> {
    return toTenant(partition, await this.#records.get(partition));
  }

  async has(partition: string): Promise<boolean> {
    return ((await this.#records.get(partition)) ?? (await this.used.get(partition))) !== undefined;
  }

  async list(): Promise<Tenant[]> {
    const rows = new Map<string, SettingRecord | undefined>();
    for await (const { id } of this.used.all()) rows.set(id, undefined);
    for await (const row of this.#records.all()) rows.set(row.id, row);
    return [...rows.keys()].sort().map((partition) => toTenant(partition, rows.get(partition)));
  }

  /** Stores what `decide` makes of the standing. If someone else got in first, it decides again. */
  async save(
    partition: string,
    updatedBy: string,
    decide: (current: Standing) => Standing | Promise<Standing>,
  ): Promise<Tenant> {
    const saved = await saveRow(this.#store.settings, this.#records.partition, async () => {
      const row = await this.#records.get(partition);
      const setting = await decide(standingIn(row));
      return { row, record: { id: partition, setting, updatedBy, createdAt: new Date(0), updatedAt: new Date() } };
    });
    return toTenant(partition, saved);
  }

  /** Changes with every `announce`, so that a replica has one row to watch however many tenants it serves. */
  async version(): Promise<unknown> {
    return (await this.#versions.get(versionId))?.setting;
  }

  announce(): Promise<void> {
    return this.#versions.put(versionId, randomUUID());
  }
}
