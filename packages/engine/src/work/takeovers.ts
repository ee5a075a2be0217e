import type { LiveTask } from '../live/live-task.ts';
import type { LiveTasks } from '../live/live-tasks.ts';
import type { TaskObserver } from '../live/task-observer.ts';
import { wakeAt } from '../log/due.ts';
import type { Replica } from '../log/plan-commit.ts';
import type { Logger } from '../logger.ts';
import { repeat } from '../repeat.ts';
import type { TaskLogStore, TaskRef } from '../store/store.ts';
import type { Leases } from './leases.ts';
import { until } from './until.ts';
import type { Workers } from './workers.ts';

interface Parts {
  log: TaskLogStore;
  tasks: LiveTasks;
  workers: Workers;
  leases: Leases;
  replica: Replica;
  observer: TaskObserver;
  logger: Logger;
  onDemand?: boolean;
}

const claimsPerQuery = 100;

/** Finds work that is due and has no living owner, and makes this replica its owner. */
export class Takeovers {
  readonly close: () => Promise<void>;
  readonly #parts: Parts;
  readonly #claims = new Set<Promise<unknown>>();

  constructor(parts: Parts) {
    this.#parts = parts;
    const look = (): Promise<void> => (parts.onDemand ? this.#carryOnFollowed() : this.#sweep());
    this.close = repeat(parts.replica.leaseMs / 16, look, parts.logger);
  }

  /** Takes this one task if its work is due, and works on it until it rests or `patienceMs` have passed. */
  async carryOn(task: LiveTask, patienceMs = 0): Promise<void> {
    const { log, workers, replica } = this.#parts;
    const { id: owner, leaseMs, limits, takesWork } = replica;
    if (!takesWork || !task.stored || workers.has(task) || wakeAt(task.stored, limits) > Date.now()) return;
    const claim = log.claimDue({ owner, leaseMs, limit: 1, only: task.ref }).then(([due]) => due && this.#take(due));
    this.#claims.add(claim);
    await claim.finally(() => this.#claims.delete(claim));
    if (patienceMs > 0) await until(() => !workers.has(task), AbortSignal.timeout(patienceMs));
  }

  /** Takes all work that is due, and waits until it rests or the deadline passes. */
  async runDue(deadline: AbortSignal): Promise<void> {
    const { log, workers, replica } = this.#parts;
    const lease = { owner: replica.id, leaseMs: replica.leaseMs, limit: claimsPerQuery };
    for (let claimed = claimsPerQuery; claimed === claimsPerQuery && !deadline.aborted; ) {
      const due = await log.claimDue(lease);
      await Promise.all(due.map((ref) => this.#take(ref)));
      claimed = due.length;
    }
    await until(() => workers.size === 0, deadline);
  }

  /** Waits for the claims that `carryOn` has under way. */
  async settle(): Promise<void> {
    await Promise.allSettled(this.#claims);
  }

  async #carryOnFollowed(): Promise<void> {
    await Promise.all(this.#parts.tasks.followed().map((task) => this.carryOn(task)));
  }

  async #sweep(): Promise<void> {
    for (let claimed = claimsPerQuery; claimed === claimsPerQuery; ) {
      const due = await this.#parts.leases.claim(claimsPerQuery);
      await Promise.all(due.map((ref) => this.#take(ref)));
      claimed = due.length;
    }
  }

  /** A task that cannot be read comes due again after a lease, and holds up no other. */
  async #take(ref: TaskRef): Promise<void> {
    const { log, tasks, workers, replica, observer, logger } = this.#parts;
    const { id } = replica;
    using hold = tasks.hold(ref);
    const { task } = hold;
    try {
      await task.sync();
      if (!task.stored) return await log.dropWork(ref, id);
      const previous = task.stored.owner;
      await task.commit(({ owner }) => (owner === id && workers.has(task) ? [] : [{ type: 'claimed', owner: id }]));
      workers.attend(task);
      if (previous === undefined || previous === id) return;
      logger.info({ ...ref }, 'Took over a task');
      observer.tookOver();
    } catch (error) {
      logger.error({ ...ref, err: error }, 'Could not take over a task');
    }
  }
}
