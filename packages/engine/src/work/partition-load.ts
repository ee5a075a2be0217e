import type { TaskLimits } from '../limits.ts';
import type { LiveTask } from '../live/live-task.ts';

interface Load {
  /** Each task's shares: its acceptance and its worker overlap, and it is still one task. */
  tasks: Map<LiveTask, number>;
  /** Of new tasks that are not stored yet. */
  arriving: number;
}

/** What each partition's active tasks take up on this replica. */
export class PartitionLoad {
  readonly #loads = new Map<string, Load>();

  /** Counts the task until the result is disposed, with `arriving` characters on top of its stored length. */
  add(task: LiveTask, arriving = 0): Disposable {
    const { partition } = task.ref;
    const load = this.#loads.get(partition) ?? { tasks: new Map<LiveTask, number>(), arriving: 0 };
    const { tasks } = load;
    this.#loads.set(partition, load);
    tasks.set(task, (tasks.get(task) ?? 0) + 1);
    load.arriving += arriving;
    return {
      [Symbol.dispose]: () => {
        const shares = (tasks.get(task) ?? 1) - 1;
        load.arriving -= arriving;
        if (shares > 0) tasks.set(task, shares);
        else tasks.delete(task);
        if (tasks.size === 0) this.#loads.delete(partition);
      },
    };
  }

  /** The limit that leaves no room for another task, in words. */
  limitReached(partition: string, limits: TaskLimits): string | undefined {
    const load = this.#loads.get(partition);
    if (!load) return undefined;
    if (load.tasks.size >= limits.activeTasksPerPartition) return `${limits.activeTasksPerPartition} active tasks`;
    return this.lengthReached(partition, limits);
  }

  /** Like `limitReached`, for more input to a task that exists. */
  lengthReached(partition: string, { activeLengthPerPartition: limit }: TaskLimits): string | undefined {
    const load = this.#loads.get(partition);
    let length = load?.arriving ?? 0;
    for (const task of load?.tasks.keys() ?? []) length += task.length;
    return length >= limit ? `${limit} characters in active tasks` : undefined;
  }
}
