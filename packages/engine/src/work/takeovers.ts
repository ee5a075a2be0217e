import { LRUCache } from 'lru-cache';
import { DaemonError } from '../daemon-error.ts';
import type { LiveTask } from '../live/live-task.ts';
import type { Hold, LiveTasks } from '../live/live-tasks.ts';
import type { TaskObserver } from '../live/task-observer.ts';
import { wakeAt } from '../log/due.ts';
import { mayOwn, type Replica } from '../log/plan-commit.ts';
import { LaterReleaseError } from '../log/read-entry.ts';
import { isFinished, lacksRunId, type TaskState } from '../log/task-state.ts';
import type { Logger } from '../logger.ts';
import { repeat } from '../repeat.ts';
import type { Store, TaskLogStore, TaskRef } from '../store/store.ts';
import { holdsBack, isAtRest, isFrozen } from '../tenants/tenant.ts';
import type { TenantGate } from '../tenants/tenant-gate.ts';
import type { Leases } from './leases.ts';
import { sentence, Trials } from './trials.ts';
import { until } from './until.ts';
import type { Workers } from './workers.ts';

interface Parts {
  store: Store;
  log: TaskLogStore;
  tasks: LiveTasks;
  workers: Workers;
  leases: Leases;
  gate: TenantGate;
  replica: Replica;
  observer: TaskObserver;
  logger: Logger;
  onDemand?: boolean;
}

const claimsPerQuery = 100;
/** A task that outlives this many leases with its new owner did not kill the last one. */
const probationLeases = 4;
/** How long a large task that has ended keeps its seat beyond the memory budget, to tell its backend so. */
const urgentStayMs = 2_000;

function keyOf({ partition, taskId }: TaskRef): string {
  return JSON.stringify([partition, taskId]);
}

/** An owner that is only frozen or cut off wakes knowing the run's id. Any other replica could only fail the task. */
function deservesReprieve(state: TaskState): boolean {
  const { run, current, dueStop } = state;
  if (!lacksRunId(state) || run.hadReprieve || current.pause) return false;
  return !isFinished(state) || dueStop !== undefined;
}

/** Finds work that is due and has no living owner, and makes this replica its owner. */
export class Takeovers {
  readonly close: () => Promise<void>;
  readonly #parts: Parts;
  readonly #claims = new Set<Promise<unknown>>();
  readonly #trials = new Trials();
  /** The tasks that wait for such a seat. */
  readonly #urgent = new Set<string>();
  /** A suspended tenant's queue comes due at every lease. It is read again only once the gate's generation has moved on. */
  readonly #heldBack = new LRUCache<string, number>({ maxSize: 100_000, sizeCalculation: () => 1 });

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

  /** A task that is not taken comes due again after a lease, and holds up no other. */
  async #take(ref: TaskRef): Promise<void> {
    const { gate } = this.#parts;
    try {
      if (isFrozen(await gate.standing(ref.partition))) return;
      if (this.#heldBack.get(keyOf(ref)) === gate.generation) return;
      using hold = await this.#open(ref);
      if (hold) await this.#own(hold.task, { urgent: false });
    } catch (error) {
      this.#report(ref, error);
    }
  }

  /** Gives nothing for a task that must wait for room. One that has ended waits only for others like it. */
  async #open(ref: TaskRef): Promise<Hold | undefined> {
    const { tasks, store } = this.#parts;
    try {
      return await tasks.open(ref);
    } catch (error) {
      // A log that cannot be read will never move on, so lists must stop showing the task as it was.
      if (!DaemonError.is(error)) await store.log.forgetSummary?.(ref);
      if (!DaemonError.is(error, 'overloaded')) throw error;
      if ((await store.tasks.get(ref.partition, ref.taskId))?.completedAt) void this.#takeUrgently(ref);
      return undefined;
    }
  }

  async #takeUrgently(ref: TaskRef): Promise<void> {
    const { tasks, workers, replica } = this.#parts;
    const key = keyOf(ref);
    if (this.#urgent.has(key)) return;
    this.#urgent.add(key);
    const leaseEnd = Date.now() + replica.leaseMs;
    try {
      using hold = await tasks.open(ref, { urgent: true });
      // The lease may have run out during the wait, and another replica taken the task.
      if (!replica.takesWork || Date.now() > leaseEnd) return;
      await this.#own(hold.task, { urgent: true });
      await until(() => !workers.has(hold.task), AbortSignal.timeout(urgentStayMs));
    } catch (error) {
      this.#report(ref, error);
    } finally {
      this.#urgent.delete(key);
    }
  }

  async #own(task: LiveTask, { urgent }: { urgent: boolean }): Promise<void> {
    const { log, workers, gate, replica, observer, logger } = this.#parts;
    const { id } = replica;
    const { generation } = gate;
    const standing = await gate.standing(task.ref.partition);
    const { ref, stored } = task;
    if (!stored) return log.dropWork(ref, id);
    if (holdsBack(standing, stored) && !workers.has(task)) {
      // An export waits for a dead owner to be gone from the log.
      if (standing.status === 'suspended')
        await task.commit((state) => (state.owner && isAtRest(state) ? [{ type: 'released' }] : []));
      this.#heldBack.set(keyOf(ref), generation);
      return;
    }
    if (!urgent && !workers.has(task) && !mayOwn(replica, ref, stored, task.length)) return;
    const isOrphan = stored.owner !== undefined && stored.owner !== id;
    if (isOrphan && deservesReprieve(stored))
      return task.commit((state) =>
        state.owner !== undefined && deservesReprieve(state)
          ? [{ type: 'claimed', owner: state.owner, reprieve: true }]
          : [],
      );
    const crashes = (stored.crashes ?? 0) + (isOrphan ? 1 : 0);
    using setUp = new DisposableStack();
    if (!setUp.use(this.#trials.admit(workers.has(task) ? 0 : crashes))) return;
    await task.commit((state) =>
      state.owner === id && workers.has(task)
        ? []
        : [{ type: 'claimed', owner: id, crashes: crashes || undefined }, ...sentence(state, crashes)],
    );
    const trial = setUp.move();
    const timer =
      crashes > 0 ? setTimeout(() => this.#clear(task, trial), replica.leaseMs * probationLeases) : undefined;
    workers.attend(task);
    workers.whenDone(task, () => {
      clearTimeout(timer);
      trial.dispose();
    });
    if (!isOrphan) return;
    logger.info({ ...ref }, 'Took over a task');
    observer.tookOver();
  }

  #clear(task: LiveTask, trial: DisposableStack): void {
    const { id } = this.#parts.replica;
    const isSuspect = ({ owner, crashes }: TaskState): boolean => owner === id && crashes !== undefined;
    task
      .commit((state) => (isSuspect(state) ? [{ type: 'claimed', owner: id }] : []))
      .catch((error: unknown) => this.#report(task.ref, error))
      .finally(() => trial.dispose());
  }

  #report(ref: TaskRef, err: unknown): void {
    const { logger } = this.#parts;
    if (err instanceof LaterReleaseError) logger.info({ ...ref }, 'Left a task to a replica of a newer release');
    else if (!DaemonError.is(err, 'unavailable')) logger.error({ ...ref, err }, 'Could not take over a task');
  }
}
