import { setTimeout as sleep } from 'node:timers/promises';
import { DaemonError } from '../daemon-error.ts';
import type { LiveTask } from '../live/live-task.ts';
import type { LiveTasks } from '../live/live-tasks.ts';
import { wakeAt } from '../log/due.ts';
import type { Replica } from '../log/plan-commit.ts';
import { repeat } from '../repeat.ts';
import type { Store, TaskRef } from '../store/store.ts';
import type { WorkServices } from './assignment.ts';
import { PartitionLoad } from './partition-load.ts';
import { Worker } from './worker.ts';

const claimsPerQuery = 100;
const checkEveryMs = 10;

async function until(isDone: () => boolean, deadline: AbortSignal): Promise<void> {
  while (!isDone() && !deadline.aborted) await sleep(checkEveryMs);
}

/** Runs a worker for each task that this replica owns, renews their leases, and takes over work that is due. */
export class Scheduler {
  readonly load = new PartitionLoad();
  readonly #store: Store;
  readonly #tasks: LiveTasks;
  readonly #replica: Replica;
  readonly #services: WorkServices;
  readonly #workers = new Map<LiveTask, Worker>();
  readonly #stopLoops: (() => Promise<void>)[];
  readonly #claims = new Set<Promise<unknown>>();
  #onIdle: (() => void) | undefined;
  #inOutage = false;
  #claimFrom = 0;
  #closed = false;

  constructor(parts: { store: Store; tasks: LiveTasks; replica: Replica; services: WorkServices; onDemand?: boolean }) {
    this.#store = parts.store;
    this.#tasks = parts.tasks;
    this.#replica = parts.replica;
    this.#services = parts.services;
    this.#tasks.onChange.add((task) => this.#review(task));
    const { leaseMs } = this.#replica;
    const { logger } = this.#services;
    this.#stopLoops = [
      repeat(leaseMs / 4, () => this.#watchForOutage(() => this.#renew()), logger),
      repeat(leaseMs / 16, () => (parts.onDemand ? this.#carryOnFollowed() : this.#sweep()), logger),
    ];
  }

  /** Takes no more work, lets runs finish for the grace period, then hands over the rest. */
  async drain(graceMs: number): Promise<void> {
    this.#replica.takesWork = false;
    const queued = [...this.#workers].filter(([task]) => task.stored?.run.phase === 'queued');
    await Promise.all(queued.map(([, worker]) => worker.handOver()));
    if (this.#workers.size > 0) {
      const idle = Promise.withResolvers<void>();
      const timer = setTimeout(idle.resolve, graceMs);
      this.#onIdle = idle.resolve;
      await idle.promise;
      clearTimeout(timer);
    }
    this.#closed = true;
    await Promise.all(this.#stopLoops.map((stop) => stop()));
    await Promise.all([...this.#workers.values()].map((worker) => worker.handOver()));
  }

  /** Takes this one task if its work is due, and works on it until it rests or `patienceMs` have passed. */
  async carryOn(task: LiveTask, patienceMs = 0): Promise<void> {
    const { id: owner, leaseMs, limits, takesWork } = this.#replica;
    if (!takesWork || !task.stored || this.#workers.has(task) || wakeAt(task.stored, limits) > Date.now()) return;
    const claim = this.#store.log
      .claimDue({ owner, leaseMs, limit: 1, only: task.ref })
      .then(([due]) => due && this.#takeOver(due));
    this.#claims.add(claim);
    await claim.finally(() => this.#claims.delete(claim));
    if (patienceMs > 0) await until(() => !this.#workers.has(task), AbortSignal.timeout(patienceMs));
  }

  /** Takes all work that is due, and waits until it rests or the deadline passes. */
  async runDue(deadline: AbortSignal): Promise<void> {
    const lease = { owner: this.#replica.id, leaseMs: this.#replica.leaseMs, limit: claimsPerQuery };
    for (let claimed = claimsPerQuery; claimed === claimsPerQuery && !deadline.aborted; ) {
      const due = await this.#store.log.claimDue(lease);
      await Promise.all(due.map((ref) => this.#takeOver(ref)));
      claimed = due.length;
    }
    await until(() => this.#workers.size === 0, deadline);
  }

  /** Hands over each task as soon as that does it no harm, and at the deadline the rest. Then it takes work again. */
  async handBack(deadline: AbortSignal): Promise<void> {
    this.#replica.takesWork = false;
    await Promise.allSettled(this.#claims);
    const ready = (): Worker[] =>
      [...this.#workers.values()].filter((worker) => deadline.aborted || worker.isBetweenSteps);
    while (this.#workers.size > 0) {
      await until(() => this.#workers.size === 0 || ready().length > 0, deadline);
      await Promise.all(ready().map((worker) => worker.handOver()));
    }
    this.#replica.takesWork = true;
  }

  async #carryOnFollowed(): Promise<void> {
    await Promise.all(this.#tasks.followed().map((task) => this.carryOn(task)));
  }

  #review(task: LiveTask): void {
    const worker = this.#workers.get(task);
    if (worker) worker.review();
    else if (task.stored?.owner === this.#replica.id && !this.#closed) this.#startWorker(task);
  }

  #startWorker(task: LiveTask): void {
    const hold = this.#tasks.hold(task.ref);
    const share = this.load.add(task);
    const worker: Worker = new Worker(task, this.#services, () => {
      if (this.#workers.get(task) !== worker) return;
      this.#workers.delete(task);
      hold[Symbol.dispose]();
      share[Symbol.dispose]();
      if (this.#workers.size === 0) this.#onIdle?.();
    });
    this.#workers.set(task, worker);
    // The sender subscribes first, so that its snapshot is the task as accepted.
    setImmediate(() => worker.review());
  }

  async #renew(): Promise<void> {
    const tasks = [...this.#workers.keys()].map(({ ref }) => ref);
    if (tasks.length > 0)
      await this.#store.log.renew({ owner: this.#replica.id, leaseMs: this.#replica.leaseMs, tasks });
    else if (this.#inOutage) await this.#store.ping();
  }

  /** No replica can renew while the database is away, so each gets one lease period to do so when it is back. */
  async #watchForOutage(query: () => Promise<void>): Promise<void> {
    const { leaseMs } = this.#replica;
    const { logger } = this.#services;
    const startedAt = Date.now();
    try {
      await query();
    } catch (error) {
      if (!DaemonError.is(error, 'unavailable')) throw error;
      if (!this.#inOutage) logger.error({ err: error.cause }, 'The database is unavailable; running tasks carry on');
      this.#inOutage = true;
      return;
    }
    if (this.#inOutage) logger.info({}, 'The database is back');
    // Leases are renewed every quarter of their length, so a shorter stall cannot have let a living owner's expire.
    if (this.#inOutage || Date.now() - startedAt > leaseMs * 0.75) this.#claimFrom = Date.now() + leaseMs;
    this.#inOutage = false;
  }

  get #mayClaim(): boolean {
    return this.#replica.takesWork && !this.#inOutage && Date.now() >= this.#claimFrom;
  }

  async #sweep(): Promise<void> {
    // A replica that starts as the database returns knows of no outage, so leases are renewed before it looks.
    if (this.#inOutage) await this.#watchForOutage(() => this.#renew());
    const lease = { owner: this.#replica.id, leaseMs: this.#replica.leaseMs, limit: claimsPerQuery };
    while (this.#mayClaim) {
      let due: TaskRef[] = [];
      await this.#watchForOutage(async () => {
        due = await this.#store.log.claimDue(lease);
      });
      if (this.#mayClaim) await Promise.all(due.map((ref) => this.#takeOver(ref)));
      if (due.length < claimsPerQuery) return;
    }
  }

  /** A task that cannot be read comes due again after a lease, and holds up no other. */
  async #takeOver(ref: TaskRef): Promise<void> {
    const { id } = this.#replica;
    using hold = this.#tasks.hold(ref);
    const { task } = hold;
    try {
      await task.sync();
      if (!task.stored) return await this.#store.log.dropWork(ref, id);
      const previous = task.stored.owner;
      await task.commit(({ owner }) =>
        owner === id && this.#workers.has(task) ? [] : [{ type: 'claimed', owner: id }],
      );
      if (previous === undefined || previous === id) return;
      this.#services.logger.info({ ...ref }, 'Took over a task');
      this.#services.observer.tookOver();
    } catch (error) {
      this.#services.logger.error({ ...ref, err: error }, 'Could not take over a task');
    }
  }
}
