import { DaemonError } from '../daemon-error.ts';
import type { LiveTask } from '../live/live-task.ts';
import type { LiveTasks } from '../live/live-tasks.ts';
import { statusOf, toOutline } from '../log/stored-summary.ts';
import type { Logger } from '../logger.ts';
import { mapFew } from '../map-few.ts';
import { repeat } from '../repeat.ts';
import type { Store, TaskPosition } from '../store/store.ts';
import { type FanOut, fewReaders } from './fan-out.ts';
import type { Feed, Sighting } from './feed.ts';

export interface WatchParts {
  tasks: LiveTasks;
  store: Store;
  logger: Logger;
}

/** Covers clock differences between replicas, and the time between a status change and its commit. */
const overlapMs = 10_000;
const pageSize = 500;

/** Finds the tasks that change in one partition, on any replica, once for all of its feeds. */
export class PartitionWatch {
  readonly feeds = new Set<Feed>();
  readonly #partition: string;
  readonly #parts: WatchParts;
  readonly #fanOut: FanOut;
  /** Changed tasks, each held until its feeds have considered it. */
  readonly #due = new Map<LiveTask, { hold: Disposable; feeds: Set<Feed> }>();
  readonly #noticed = new Set<string>();
  readonly #openedAt = Date.now();
  readonly #stopPolling: (() => Promise<void>) | undefined;
  readonly #stopWatching: () => void;
  #polledAt = this.#openedAt;
  #isLooking = false;

  constructor(partition: string, parts: WatchParts, fanOut: FanOut) {
    this.#fanOut = fanOut;
    this.#partition = partition;
    this.#parts = parts;
    const { tasks, logger } = parts;
    this.#stopWatching = tasks.peers.watch(partition, () => this.#poll().catch((error) => this.#report(error)));
    if (tasks.pollMs !== undefined) this.#stopPolling = repeat(tasks.pollMs, () => this.#poll(), logger);
  }

  close(): void {
    void this.#stopPolling?.();
    this.#stopWatching();
    for (const feed of this.feeds) feed.close();
    this.feeds.clear();
  }

  consider(task: LiveTask): void {
    if (this.feeds.size <= fewReaders) return void this.#tell((feed) => feed.consider(task));
    const due = this.#due.get(task) ?? { hold: this.#parts.tasks.hold(task.ref), feeds: new Set<Feed>() };
    const added = [...this.feeds].filter((feed) => !due.feeds.has(feed));
    for (const feed of added) due.feeds.add(feed);
    this.#due.set(task, due);
    for (const feed of added) this.#fanOut.add(this.#partition, () => this.#considerDue(task, feed));
  }

  /** Tells the feeds now of what they would have heard in later turns. */
  catchUp(): void {
    for (const [task, { feeds }] of this.#due) for (const feed of feeds) this.#considerDue(task, feed);
  }

  #considerDue(task: LiveTask, feed: Feed): void {
    const due = this.#due.get(task);
    if (!due?.feeds.delete(feed)) return;
    if (this.feeds.has(feed)) this.#tell((one) => one.consider(task), [feed]);
    if (due.feeds.size > 0) return;
    this.#due.delete(task);
    due.hold[Symbol.dispose]();
  }

  /** Another replica appended to the task. Notices that come together share one query. */
  notice(taskId: string): void {
    this.#noticed.add(taskId);
    if (this.#isLooking) return;
    this.#isLooking = true;
    queueMicrotask(async () => {
      while (this.#noticed.size > 0) {
        const taskIds = [...this.#noticed].slice(0, pageSize);
        for (const id of taskIds) this.#noticed.delete(id);
        // The poll finds what this misses.
        await this.#look(taskIds).catch((error: unknown) => this.#report(error));
      }
      this.#isLooking = false;
    });
  }

  async #poll(): Promise<void> {
    const startedAt = Date.now();
    const query = { updatedSince: new Date(Math.max(this.#openedAt, this.#polledAt - overlapMs)) };
    let after: TaskPosition | undefined;
    do {
      const page = await this.#parts.store.log.list(this.#partition, query, { after, limit: pageSize });
      await this.#look(page.map(({ id }) => id));
      after = page[pageSize - 1];
    } while (after && this.feeds.size > 0);
    this.#polledAt = startedAt;
  }

  async #look(taskIds: string[]): Promise<void> {
    const feeds = [...this.feeds];
    const wanted = taskIds.filter((id) => feeds.some((feed) => feed.wants(id)));
    if (wanted.length === 0) return;
    const sightings = await this.#sightings(wanted);
    const toRead = sightings.filter((sighting) => this.#tell((feed) => feed.sight(sighting)).includes(true));
    await mapFew(toRead, async ({ id: taskId }) => {
      try {
        using hold = await this.#parts.tasks.open({ partition: this.#partition, taskId });
        this.consider(hold.task);
      } catch (error) {
        this.#report(error, taskId);
      }
    });
  }

  async #sightings(taskIds: string[]): Promise<Sighting[]> {
    const { store } = this.#parts;
    const summaries = (await store.log.summaries?.(this.#partition, taskIds)) ?? [];
    const byId = new Map(summaries.map((stored) => [stored.record.id, stored]));
    const sightings = await mapFew(taskIds, async (id): Promise<Sighting[]> => {
      const stored = byId.get(id);
      const record = stored?.record ?? (await store.tasks.get(this.#partition, id));
      const status = record && statusOf(record);
      if (!record || !status) return [];
      const outline = stored && toOutline(this.#partition, stored);
      const at = record.updatedAt.getTime();
      return [{ id, agentId: String(record.agentId), caller: String(record.caller), status, at, outline }];
    });
    return sightings.flat();
  }

  /** One listener that throws must cost neither the other feeds nor the commit that brought the news. */
  #tell<T>(tell: (feed: Feed) => T, feeds = [...this.feeds]): (T | undefined)[] {
    return feeds.map((feed) => {
      try {
        return tell(feed);
      } catch (error) {
        this.#parts.logger.error({ partition: this.#partition, err: error }, 'A subscriber failed');
        return undefined;
      }
    });
  }

  #report(error: unknown, taskId?: string): void {
    if (DaemonError.is(error, 'unavailable') || DaemonError.is(error, 'overloaded')) return;
    this.#parts.logger.error({ partition: this.#partition, taskId, err: error }, 'The feed skipped a task');
  }
}
