import type { Access } from '../access.ts';
import type { LiveTask } from '../live/live-task.ts';
import type { Hold } from '../live/live-tasks.ts';
import { FanOut } from './fan-out.ts';
import type { Feed } from './feed.ts';
import { PartitionWatch, type WatchParts } from './partition-watch.ts';
import { StatusFeed, type StatusListener } from './status-feed.ts';
import { Subscription, type SubscriptionHost } from './subscription.ts';
import { type FeedListener, UpdateFeed } from './update-feed.ts';

/** Everyone who follows a task or a partition on this replica. */
export class Readers {
  readonly #parts: WatchParts;
  readonly #host: SubscriptionHost;
  readonly #watches = new Map<string, PartitionWatch>();
  #closed = false;

  constructor(parts: WatchParts) {
    this.#parts = parts;
    const onListenerError = (err: unknown): void => parts.logger.error({ err }, 'A subscriber failed');
    this.#host = { open: new Set(), fanOut: new FanOut(), onListenerError };
    parts.tasks.onChange.add((task) => this.#watches.get(task.ref.partition)?.consider(task));
    parts.tasks.onRemoteChange.add(({ partition, taskId }) => this.#watches.get(partition)?.notice(taskId));
  }

  subscribe(access: Access, task: LiveTask, notice?: string): Subscription {
    return this.#subscribe(access, this.#parts.tasks.hold(task.ref, { whole: true }), notice);
  }

  watchAll(access: Access, listener: FeedListener): () => void {
    const follow = ({ ref }: LiveTask): Subscription => this.#subscribe(access, this.#parts.tasks.hold(ref));
    return this.#open(access.partition, new UpdateFeed(access, follow, listener));
  }

  watchStatuses(access: Access, listener: StatusListener): () => void {
    return this.#open(access.partition, new StatusFeed(access, listener));
  }

  partitions(): string[] {
    return [...this.#watches.keys(), ...[...this.#host.open].map(({ access }) => access.partition)];
  }

  endFor(applies: (access: Access) => boolean): void {
    const feeds = [...this.#watches.values()].flatMap(({ feeds }) => [...feeds]);
    for (const open of [...feeds, ...this.#host.open]) if (applies(open.access)) open.close();
  }

  endAll(): void {
    for (const watch of this.#watches.values()) watch.catchUp();
    for (const subscription of [...this.#host.open]) subscription.end();
    for (const watch of this.#watches.values()) watch.close();
    this.#watches.clear();
  }

  /** Later subscriptions end at once. */
  close(): void {
    this.#closed = true;
    this.endAll();
  }

  #subscribe(access: Access, hold: Hold, notice?: string): Subscription {
    const subscription = new Subscription(access, hold, this.#host, notice);
    if (this.#closed) subscription.close();
    this.#parts.tasks.peers.follow(hold.task);
    return subscription;
  }

  #open(partition: string, feed: Feed): () => void {
    const watch = this.#watches.get(partition) ?? new PartitionWatch(partition, this.#parts, this.#host.fanOut);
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
