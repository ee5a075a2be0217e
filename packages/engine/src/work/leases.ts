import { DaemonError } from '../daemon-error.ts';
import type { LiveTasks } from '../live/live-tasks.ts';
import type { Replica } from '../log/plan-commit.ts';
import type { Logger } from '../logger.ts';
import { repeat } from '../repeat.ts';
import type { Store, TaskRef } from '../store/store.ts';
import type { StartPace } from './start-pace.ts';
import type { Workers } from './workers.ts';

interface Parts {
  store: Store;
  tasks: LiveTasks;
  workers: Workers;
  pace: StartPace;
  replica: Replica;
  logger: Logger;
}

/** Renews this replica's leases, and claims expired ones only when their owners have had a chance to renew. */
export class Leases {
  readonly close: () => Promise<void>;
  readonly #parts: Parts;
  #inOutage = false;
  #claimFrom = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.close = repeat(parts.replica.leaseMs / 4, () => this.#renew(), parts.logger);
  }

  /** Leases up to `limit` due tasks. It gives none during an outage, just after one, or at shutdown. */
  async claim(limit: number): Promise<TaskRef[]> {
    const { store, replica } = this.#parts;
    // A replica that starts as the database returns knows of no outage, so leases are renewed before it looks.
    if (this.#inOutage) await this.#renew();
    if (!this.#mayClaim) return [];
    const lease = { owner: replica.id, leaseMs: replica.leaseMs, limit };
    const due = await this.#watchForOutage(() => store.log.claimDue(lease));
    return due && this.#mayClaim ? due : [];
  }

  get #mayClaim(): boolean {
    return this.#parts.replica.takesWork && !this.#inOutage && Date.now() >= this.#claimFrom;
  }

  async #renew(): Promise<void> {
    const { store, workers, replica } = this.#parts;
    const tasks = workers.refs();
    if (tasks.length > 0)
      await this.#watchForOutage(() => store.log.renew({ owner: replica.id, leaseMs: replica.leaseMs, tasks }));
    else if (this.#inOutage) await this.#watchForOutage(() => store.ping());
  }

  /** No replica can renew while the database is away, so each gets one lease period to do so when it is back. */
  async #watchForOutage<T>(query: () => Promise<T>): Promise<T | undefined> {
    const { tasks, pace, replica, logger } = this.#parts;
    const startedAt = Date.now();
    try {
      const result = await query();
      if (this.#inOutage) {
        // It may be a standby that lacks entries which only the copies here can restore.
        await tasks.poll();
        logger.info({}, 'The database is back');
      }
      // Leases are renewed every quarter of their length, so a shorter stall cannot have let a living owner's expire.
      if (this.#inOutage || Date.now() - startedAt > replica.leaseMs * 0.75) {
        this.#claimFrom = Date.now() + replica.leaseMs;
        pace.slowUntil = this.#claimFrom;
      }
      this.#inOutage = false;
      return result;
    } catch (error) {
      if (!DaemonError.is(error, 'unavailable')) throw error;
      if (!this.#inOutage) logger.error({ err: error.cause }, 'The database is unavailable; running tasks carry on');
      this.#inOutage = true;
      // Sends may get through before this notices that the database is back.
      pace.slowUntil = Number.POSITIVE_INFINITY;
      return undefined;
    }
  }
}
