import { LRUCache } from 'lru-cache';
import type { Access } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import type { LiveTask } from '../live/live-task.ts';
import type { LiveTasks } from '../live/live-tasks.ts';
import { isFinished } from '../log/task-state.ts';
import { replayOf, type TaskUpdate } from '../log/task-view.ts';
import type { Logger } from '../logger.ts';
import { repeat } from '../repeat.ts';
import type { TaskLogStore, TaskPosition, TaskRef } from '../store/store.ts';
import type { Subscription } from './subscription.ts';
import { isInScope, maySee, visibleTasks } from './task-access.ts';

export type FeedListener = (taskId: string, update: TaskUpdate) => void;

export interface FeedSources {
  tasks: LiveTasks;
  log: TaskLogStore;
  logger: Logger;
  subscribe(task: LiveTask): Subscription;
}

/** Covers clock differences between replicas, and the time between a status change and its commit. */
const overlapMs = 10_000;
/** A task that ended longer ago than this is no news, so it need not be remembered either. */
const rememberMs = 300_000;
const pageSize = 500;

/** Follows every task that changes in a partition, on any replica. A task joins with its answer so far. */
export class PartitionFeed {
  readonly #access: Access;
  readonly #sources: FeedSources;
  readonly #listener: FeedListener;
  readonly #openedAt = Date.now();
  readonly #following = new Map<string, Subscription>();
  readonly #done = new LRUCache<string, true>({ ttl: rememberMs, maxSize: 100_000, sizeCalculation: () => 1 });
  readonly #stopPolling: (() => Promise<void>) | undefined;
  #polledAt = this.#openedAt;
  #closed = false;

  constructor(access: Access, sources: FeedSources, listener: FeedListener) {
    this.#access = access;
    this.#sources = sources;
    this.#listener = listener;
    const { tasks, logger } = sources;
    tasks.onChange.add(this.#consider);
    tasks.onRemoteChange.add(this.#discover);
    if (tasks.pollMs !== undefined) this.#stopPolling = repeat(tasks.pollMs, () => this.#poll(), logger);
  }

  close(): void {
    this.#closed = true;
    this.#sources.tasks.onChange.delete(this.#consider);
    this.#sources.tasks.onRemoteChange.delete(this.#discover);
    void this.#stopPolling?.();
    for (const subscription of this.#following.values()) subscription.close();
  }

  #isNew({ partition, taskId }: TaskRef): boolean {
    return (
      !this.#closed && partition === this.#access.partition && !this.#following.has(taskId) && !this.#done.has(taskId)
    );
  }

  readonly #discover = async (ref: TaskRef): Promise<void> => {
    if (!this.#isNew(ref)) return;
    using hold = this.#sources.tasks.hold(ref);
    try {
      await hold.task.sync();
      this.#consider(hold.task);
    } catch (error) {
      if (!DaemonError.is(error, 'unavailable'))
        this.#sources.logger.error({ ...ref, err: error }, 'The feed skipped a task');
    }
  };

  readonly #consider = (task: LiveTask): void => {
    const state = task.stored;
    if (!state || !this.#isNew(task.ref)) return;
    const { taskId } = task.ref;
    // An approver cannot see a task until it asks for approval.
    if (!maySee(this.#access, state)) {
      const mayAppear = this.#access.principal.role === 'approver' && isInScope(this.#access, state);
      if (!mayAppear) this.#done.set(taskId, true);
      return;
    }
    const isIdle = isFinished(state) || state.current.pause !== undefined;
    if (isIdle && state.current.at < Math.max(this.#openedAt, Date.now() - rememberMs)) return;
    this.#follow(taskId, this.#sources.subscribe(task));
  };

  #follow(taskId: string, subscription: Subscription): void {
    const { snapshot } = subscription;
    const show = (update: TaskUpdate): void => this.#listener(taskId, update);
    this.#following.set(taskId, subscription);
    for (const update of replayOf(snapshot)) show(update);
    subscription.listen(show, () => {
      this.#following.delete(taskId);
      this.#done.set(taskId, true);
    });
  }

  async #poll(): Promise<void> {
    const { partition } = this.#access;
    const startedAt = Date.now();
    const query = {
      ...visibleTasks(this.#access),
      updatedSince: new Date(Math.max(this.#openedAt, this.#polledAt - overlapMs)),
    };
    let after: TaskPosition | undefined;
    do {
      const page = await this.#sources.log.list(partition, query, { after, limit: pageSize });
      await Promise.all(page.map(({ id }) => this.#discover({ partition, taskId: id })));
      after = page[pageSize - 1];
    } while (after && !this.#closed);
    this.#polledAt = startedAt;
  }
}
