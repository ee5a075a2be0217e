import { DaemonError } from '../daemon-error.ts';
import type { TaskLimits } from '../limits.ts';
import type { LiveTasks } from '../live/live-tasks.ts';
import { never, wakeAt } from '../log/due.ts';
import { storedStatus } from '../log/projection.ts';
import { LaterReleaseError } from '../log/read-entry.ts';
import { isFinished } from '../log/task-state.ts';
import type { Logger } from '../logger.ts';
import { repeat } from '../repeat.ts';
import type { Store, TaskPosition, TaskRef } from '../store/store.ts';
import type { TenantRegister } from '../tenants/tenant-register.ts';

const finalStatuses = ['completed', 'failed', 'canceled', 'rejected'] as const;
const pageSize = 200;
const longestPauseMs = 600_000;

function periodOf(retentionMs: number): number {
  return Math.ceil(Math.min(retentionMs / 2, longestPauseMs));
}

interface Parts {
  store: Store;
  tasks: LiveTasks;
  register: TenantRegister;
  limits: TaskLimits;
  logger: Logger;
  retentionMs?: number;
  onDemand?: boolean;
}

/** Deletes tasks that finished longer ago than `retentionMs`, if that is given. */
export class Retention {
  readonly #parts: Parts;
  readonly #stop: (() => Promise<void>) | undefined;
  /** Ends the sweep that is under way. */
  #until: AbortSignal | undefined;
  #closed = false;

  constructor(parts: Parts) {
    const { retentionMs, logger } = parts;
    this.#parts = parts;
    if (retentionMs === undefined) return;
    if (!(retentionMs >= 1)) throw new RangeError(`retentionMs must be at least 1, not ${retentionMs}.`);
    if (!parts.onDemand) this.#stop = repeat(periodOf(retentionMs), () => this.sweep(), logger);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#stop?.();
  }

  async sweep(deadline?: AbortSignal): Promise<void> {
    const { store, register, logger, retentionMs } = this.#parts;
    if (retentionMs === undefined) return;
    const cutoff = new Date(Math.max(0, Date.now() - retentionMs));
    this.#until = deadline;
    // The first replica to count in each period does the work for all.
    if ((await store.countRate('retention', 1, periodOf(retentionMs))).count > 1) return;
    for await (const { id: partition } of register.used.all()) {
      if (this.#mustStop) return;
      if ((await register.standing(partition)).status !== 'active') continue;
      let deleted = 0;
      for (const status of finalStatuses) deleted += await this.#purge(partition, storedStatus[status], cutoff);
      if (deleted > 0) logger.info({ partition, deleted }, 'Deleted old tasks');
    }
  }

  get #mustStop(): boolean {
    return this.#closed || this.#until?.aborted === true;
  }

  async #purge(partition: string, status: string, cutoff: Date): Promise<number> {
    const { store, logger } = this.#parts;
    let deleted = 0;
    let after: TaskPosition | undefined = { updatedAt: cutoff, id: '' };
    while (after && !this.#mustStop) {
      const page: TaskPosition[] = await store.log.list(partition, { status }, { after, limit: pageSize });
      for (const { id: taskId } of page) {
        if (this.#mustStop || !(await this.#mayDelete({ partition, taskId }, cutoff))) continue;
        try {
          await store.tasks.delete(partition, taskId);
          deleted++;
        } catch (err) {
          logger.warn({ partition, taskId, err }, 'Could not delete an old task');
        }
      }
      after = page[pageSize - 1];
    }
    return deleted;
  }

  /** A task stays while it owes a webhook or a stop. One whose log cannot be read can owe nothing. */
  async #mayDelete(ref: TaskRef, cutoff: Date): Promise<boolean> {
    try {
      using hold = await this.#parts.tasks.open(ref);
      const state = hold.task.stored;
      if (!state || !isFinished(state)) return false;
      return state.current.at <= cutoff.getTime() && wakeAt(state, this.#parts.limits) === never;
    } catch (error) {
      if (error instanceof LaterReleaseError || DaemonError.is(error, 'overloaded')) return false;
      if (DaemonError.is(error, 'unavailable')) throw error;
      return true;
    }
  }
}
