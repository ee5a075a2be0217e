import type { Access } from '../access.ts';
import type { LiveTask } from '../live/live-task.ts';
import type { LiveTasks } from '../live/live-tasks.ts';
import type { Logger } from '../logger.ts';
import type { TaskLogStore } from '../store/store.ts';
import { type FeedListener, PartitionFeed } from './partition-feed.ts';
import { Subscription } from './subscription.ts';

interface Parts {
  tasks: LiveTasks;
  log: TaskLogStore;
  logger: Logger;
}

/** Everyone who follows a task or a partition on this replica. */
export class Readers {
  readonly #parts: Parts;
  readonly #subscriptions = new Set<Subscription>();
  readonly #feeds = new Set<PartitionFeed>();
  #closed = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  subscribe(access: Access, task: LiveTask, notice?: string): Subscription {
    const subscription = new Subscription(access, this.#parts.tasks.hold(task.ref), this.#subscriptions, notice);
    if (this.#closed) subscription.close();
    return subscription;
  }

  watchAll(access: Access, listener: FeedListener): () => void {
    const subscribe = (task: LiveTask): Subscription => this.subscribe(access, task);
    const feed = new PartitionFeed(access, { ...this.#parts, subscribe }, listener);
    this.#feeds.add(feed);
    return () => {
      this.#feeds.delete(feed);
      feed.close();
    };
  }

  endAll(): void {
    for (const open of [...this.#feeds, ...this.#subscriptions]) open.close();
    this.#feeds.clear();
  }

  /** Later subscriptions end at once. */
  close(): void {
    this.#closed = true;
    this.endAll();
  }
}
