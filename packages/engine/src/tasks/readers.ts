import type { Access } from '../access.ts';
import type { LiveTask } from '../live/live-task.ts';
import type { Feed } from './feed.ts';
import { PartitionWatch, type WatchParts } from './partition-watch.ts';
import { StatusFeed, type StatusListener } from './status-feed.ts';
import { Subscription } from './subscription.ts';
import { type FeedListener, UpdateFeed } from './update-feed.ts';

/** Everyone who follows a task or a partition on this replica. */
export class Readers {
  readonly #parts: WatchParts;
  readonly #subscriptions = new Set<Subscription>();
  readonly #watches = new Map<string, PartitionWatch>();
  #closed = false;

  constructor(parts: WatchParts) {
    this.#parts = parts;
    parts.tasks.onChange.add((task) => this.#watches.get(task.ref.partition)?.consider(task));
    parts.tasks.onRemoteChange.add(({ partition, taskId }) => this.#watches.get(partition)?.notice(taskId));
  }

  subscribe(access: Access, task: LiveTask, notice?: string): Subscription {
    const subscription = new Subscription(access, this.#parts.tasks.hold(task.ref), this.#subscriptions, notice);
    if (this.#closed) subscription.close();
    return subscription;
  }

  watchAll(access: Access, listener: FeedListener): () => void {
    return this.#open(access.partition, new UpdateFeed(access, (task) => this.subscribe(access, task), listener));
  }

  watchStatuses(access: Access, listener: StatusListener): () => void {
    return this.#open(access.partition, new StatusFeed(access, listener));
  }

  endAll(): void {
    for (const open of [...this.#watches.values(), ...this.#subscriptions]) open.close();
    this.#watches.clear();
  }

  /** Later subscriptions end at once. */
  close(): void {
    this.#closed = true;
    this.endAll();
  }

  #open(partition: string, feed: Feed): () => void {
    const watch = this.#watches.get(partition) ?? new PartitionWatch(partition, this.#parts);
    this.#watches.set(partition, watch);
    watch.feeds.add(feed);
    return () => {
      feed.close();
      if (!watch.feeds.delete(feed) || watch.feeds.size > 0) return;
      watch.close();
      this.#watches.delete(partition);
    };
  }
}
