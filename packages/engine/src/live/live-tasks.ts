import { DaemonError } from '../daemon-error.ts';
import type { Replica } from '../log/plan-commit.ts';
import type { TaskEvent } from '../log/task-event.ts';
import type { Logger } from '../logger.ts';
import { repeat } from '../repeat.ts';
import type { Store, TaskRef } from '../store/store.ts';
import type { TaskTiming } from '../timing.ts';
import { LiveTask, type LiveTaskHost } from './live-task.ts';
import type { TaskObserver } from './task-observer.ts';

/** A hold on a task's live copy, which is dropped when its last hold is released. */
export interface Hold extends Disposable {
  task: LiveTask;
}

interface Held {
  task: LiveTask;
  holds: number;
}

const unconfirmedMs = 60_000;
const maxUnconfirmedLength = 20_000_000;

/** Keeps one copy of each task in use here, and keeps it up with what other replicas append. */
export class LiveTasks {
  /** Told of every task that was appended to or read here. */
  readonly onChange = new Set<(task: LiveTask) => void>();
  /** Told of every task that had new entries when it was read here. */
  readonly onRead = new Set<(task: LiveTask) => void>();
  /** Told of tasks that other replicas appended to. */
  readonly onRemoteChange = new Set<(ref: TaskRef) => void>();
  /** Undefined when no other process can write. */
  readonly pollMs: number | undefined;
  readonly #partitions = new Map<string, Map<string, Held>>();
  readonly #host: LiveTaskHost;
  readonly #stopPolling: (() => Promise<void>) | undefined;
  #unconfirmedLength = 0;

  constructor(parts: { store: Store; replica: Replica; timing: TaskTiming; logger: Logger; observer: TaskObserver }) {
    const { store, replica, timing, logger, observer } = parts;
    const changed = (task: LiveTask, how: 'appended' | 'read'): void => {
      // A read or write can outlast its copy's last hold. A listener would then hold one copy and use another.
      if (this.#held(task.ref)?.task !== task) return;
      if (how === 'read') for (const listener of this.onRead) listener(task);
      for (const listener of this.onChange) listener(task);
    };
    this.#host = { log: store.log, replica, flushMs: timing.flushMs, logger, observer, changed };
    if (store.exclusive) return;
    store.watch?.((refs) => {
      for (const ref of refs) this.#notice(ref);
    });
    this.pollMs = timing.pollMs ?? (store.watch ? 3_000 : 250);
    this.#stopPolling = repeat(this.pollMs, () => this.#poll(), logger);
  }

  /** The copy may be empty or behind until it is synced. */
  hold(ref: TaskRef): Hold {
    const { partition, taskId } = ref;
    const tasks = this.#partitions.get(partition) ?? new Map<string, Held>();
    const held = tasks.get(taskId) ?? { task: new LiveTask({ partition, taskId }, this.#host), holds: 0 };
    this.#partitions.set(partition, tasks.set(taskId, held));
    held.holds++;
    let released = false;
    return {
      task: held.task,
      [Symbol.dispose]: () => {
        if (released) return;
        released = true;
        if (--held.holds > 0) return;
        tasks.delete(taskId);
        if (tasks.size === 0) this.#partitions.delete(partition);
      },
    };
  }

  /**
   * Stores a new task. If the store fails, the entry may still have landed, so the copy that can recognise it
   * is kept for a while: this process then starts the task, where any other could only fail it.
   */
  async create(task: LiveTask, events: TaskEvent[]): Promise<void> {
    try {
      await task.create(events);
    } catch (error) {
      const { length } = JSON.stringify(events);
      if (DaemonError.is(error, 'unavailable') && this.#unconfirmedLength + length <= maxUnconfirmedLength) {
        const hold = this.hold(task.ref);
        this.#unconfirmedLength += length;
        setTimeout(() => {
          this.#unconfirmedLength -= length;
          hold[Symbol.dispose]();
        }, unconfirmedMs).unref();
      }
      throw error;
    }
  }

  /** The tasks that have subscribers here. */
  followed(): LiveTask[] {
    const held = [...this.#partitions.values()].flatMap((tasks) => [...tasks.values()]);
    return held.map(({ task }) => task).filter(({ listeners }) => listeners.size > 0);
  }

  async close(): Promise<void> {
    await this.#stopPolling?.();
  }

  #held({ partition, taskId }: TaskRef): Held | undefined {
    return this.#partitions.get(partition)?.get(taskId);
  }

  #notice(ref: TaskRef): void {
    const held = this.#held(ref);
    if (held) void this.#sync(held.task);
    for (const listener of this.onRemoteChange) listener(ref);
  }

  async #sync(task: LiveTask): Promise<void> {
    try {
      await task.sync();
    } catch (error) {
      if (DaemonError.is(error, 'unavailable')) return;
      this.#host.logger.error({ ...task.ref, err: error }, "Could not read a task's log");
    }
  }

  async #poll(): Promise<void> {
    const check = async ([partition, tasks]: [string, Map<string, Held>]): Promise<void> => {
      for (const [taskId, head] of await this.#host.log.heads(partition, [...tasks.keys()])) {
        const task = tasks.get(taskId)?.task;
        if (task && head > task.seq) void this.#sync(task);
      }
    };
    await Promise.all([...this.#partitions].map(check));
  }
}
