import type { LiveTask } from '../live/live-task.ts';
import type { LiveTasks } from '../live/live-tasks.ts';
import { workerBytes } from '../memory.ts';
import type { TaskRef } from '../store/store.ts';
import type { WorkServices } from './assignment.ts';
import { PartitionLoad } from './partition-load.ts';
import { until } from './until.ts';
import { Worker } from './worker.ts';

/** Keeps one worker for each task that this replica owns. */
export class Workers {
  readonly load = new PartitionLoad();
  readonly #tasks: LiveTasks;
  readonly #services: WorkServices;
  readonly #workers = new Map<LiveTask, Worker>();
  readonly #endings = new Map<LiveTask, DisposableStack>();
  #closed = false;

  constructor(tasks: LiveTasks, services: WorkServices) {
    this.#tasks = tasks;
    this.#services = services;
    // An entry whose acknowledgement was lost, and which made this replica the owner, turns up only in a later read.
    tasks.onRead.add((task) => this.attend(task));
  }

  get size(): number {
    return this.#workers.size;
  }

  has(task: LiveTask): boolean {
    return this.#workers.has(task);
  }

  refs(): TaskRef[] {
    return [...this.#workers.keys()].map(({ ref }) => ref);
  }

  review(partitions: ReadonlySet<string>): void {
    for (const [{ ref }, worker] of this.#workers) if (partitions.has(ref.partition)) worker.review();
  }

  /** Calls back once the task has no worker here. */
  whenDone(task: LiveTask, callback: () => void): void {
    const ending = this.#endings.get(task);
    if (ending) ending.defer(callback);
    else callback();
  }

  /** Starts a worker if this replica owns the task and has none. Call it after any commit that can make work due. */
  attend(task: LiveTask): void {
    if (this.#closed || this.#workers.has(task) || task.stored?.owner !== this.#services.replicaId) return;
    const ending = new DisposableStack();
    const memory = this.#services.memory.hold(task.ref.partition, workerBytes);
    ending.use(this.#tasks.hold(task.ref));
    ending.use(this.load.add(task));
    const worker = new Worker(task, this.#services, () => {
      this.#workers.delete(task);
      this.#endings.delete(task);
      if (task.hadLaterIntent) this.#tasks.linger(task);
      memory.release();
      ending.dispose();
    });
    this.#endings.set(task, ending);
    this.#workers.set(task, worker);
    // The sender subscribes first, so that its snapshot is the task as accepted.
    setImmediate(() => worker.review());
  }

  /** Hands over what has not started at once, and the rest when it has had the time that `timing` allows. */
  async drain(): Promise<void> {
    const { shutdownGraceMs, shutdownKeepMs } = this.#services.timing;
    const [grace, keep] = [AbortSignal.timeout(Math.ceil(shutdownGraceMs)), AbortSignal.timeout(shutdownKeepMs)];
    const queued = [...this.#workers].filter(([task]) => task.stored?.run.phase === 'queued');
    await Promise.all(queued.map(([, worker]) => worker.handOver()));
    if (shutdownGraceMs > 0) await until(() => this.size === 0, grace);
    this.#closed = true;
    await this.#handOver((worker) => shutdownKeepMs <= shutdownGraceMs || !worker.wouldLoseByMoving, keep);
  }

  /** Hands over each task as soon as that does it no harm, and at the deadline the rest. */
  handBack(deadline: AbortSignal): Promise<void> {
    return this.#handOver((worker) => worker.isBetweenSteps, deadline);
  }

  async #handOver(isReady: (worker: Worker) => boolean, deadline: AbortSignal): Promise<void> {
    const ready = (): Worker[] => [...this.#workers.values()].filter((worker) => deadline.aborted || isReady(worker));
    while (this.size > 0) {
      await until(() => this.size === 0 || ready().length > 0, deadline);
      await Promise.all(ready().map((worker) => worker.handOver()));
    }
  }
}
