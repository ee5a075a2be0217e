import type { Json } from '@a2a-gateway/handler';
import { maxCounted } from '../limits.ts';
import { digest } from '../log/ids.ts';
import { storedStatus } from '../log/projection.ts';
import type { SettingRecord } from '../store/records.ts';
import { Shelf } from '../store/shelves.ts';
import type { Store } from '../store/store.ts';

/** What an agent was made from. This shape is stored. A built-in agent's metadata stays out of the database. */
export type Retired = { agentId: string; metadata?: Json; defaults: Json; at: number };

/** A run's stop is tried for about this long after its task has ended. */
const keepMs = 24 * 3_600_000;
/** Another replica may start a run with settings that it read just before they changed. */
const marginMs = 60_000;
const openStatuses = [storedStatus.submitted, storedStatus.working, storedStatus['input-required']];

/** Keeps the settings for a backend that an agent has left, for as long as a run there may need them. */
export class RetiredBackends {
  /** The partitions that have any. */
  readonly index: Shelf;
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
    this.index = new Shelf(store, 'retired');
  }

  async keep(partition: string, backend: string, retired: Retired): Promise<void> {
    await this.index.put(partition);
    await this.#shelf(partition).put(digest([retired.agentId, backend]), retired);
  }

  async find(partition: string, agentId: string, backend: string): Promise<Retired | undefined> {
    return (await this.#shelf(partition).get(digest([agentId, backend])))?.setting as Retired | undefined;
  }

  /** Deletes the settings, and so the secrets, that no task has needed for a day. */
  async sweep(): Promise<void> {
    for await (const { id: partition } of this.index.all()) {
      const shelf = this.#shelf(partition);
      for await (const note of shelf.all()) {
        if (Date.now() - note.updatedAt.getTime() < keepMs / 2) continue;
        if (await this.#hasOlderTask(partition, note)) await shelf.put(note.id, note.setting);
        else if (Date.now() - note.updatedAt.getTime() > keepMs) await shelf.delete(note.id);
      }
    }
  }

  async #hasOlderTask(partition: string, note: SettingRecord): Promise<boolean> {
    const { tasks } = this.#store;
    const { agentId, at } = note.setting as Retired;
    for (const status of openStatuses) {
      const count = await tasks.count(partition, { agentId, status }, maxCounted);
      if (count === maxCounted) return true;
      const [oldest] = await tasks.list(partition, { agentId, status }, { offset: Math.max(0, count - 1), limit: 1 });
      if (oldest && oldest.createdAt.getTime() < at + marginMs) return true;
    }
    return false;
  }

  #shelf(partition: string): Shelf {
    return new Shelf(this.#store, 'retired', partition);
  }
}
