/** The pace of the engine's background work. */
export interface TaskTiming {
  /** How long after its replica falls silent a task may be taken over. */
  leaseMs: number;
  /**
   * How long live output may wait before it is stored, and so seen by other replicas. Where replicas can signal, it is
   * half that while another follows the task, and for text that none follows 25 times that, up to 5 s.
   */
  flushMs: number;
  /** How often followed tasks are checked for other replicas' changes. Default: 3 s with notifications, else 250 ms. */
  pollMs?: number;
  /** How long running tasks get to finish at shutdown before they are handed over. */
  shutdownGraceMs: number;
  /**
   * How long, from the start of a shutdown, a run is kept if another replica could not fully rejoin it.
   * Default: no longer than any other.
   */
  shutdownKeepMs?: number;
  /** The first wait before a failed webhook or cancel is tried again. It doubles, up to 600 times this. */
  retryMs: number;
  /** How long a hook, or a handler's `answer`, `cancel` or `close`, may take. Default: 120 s. */
  callMs?: number;
  /** How far this machine's clock may be from the store's before the replica refuses to serve. Default: 5 s. */
  clockToleranceMs?: number;
  /** How often a replica in use asks whether a tenant was suspended. Give every replica the same. Default: 500 ms. */
  tenantCheckMs?: number;
}

/** With every default filled in but `pollMs`, which depends on the store. */
export type Timing = Required<Omit<TaskTiming, 'pollMs'>> & Pick<TaskTiming, 'pollMs'>;

export const defaultTiming: Timing = {
  leaseMs: 8_000,
  flushMs: 200,
  shutdownGraceMs: 20_000,
  shutdownKeepMs: 0,
  retryMs: 1_000,
  callMs: 120_000,
  clockToleranceMs: 5_000,
  tenantCheckMs: 500,
};

/** When to try again after `failures` failures, with jitter so that retries do not arrive together. */
export function nextRetryAt(failures: number, { retryMs }: TaskTiming): number {
  return Date.now() + Math.ceil(retryMs * Math.min(2 ** failures, 600) * (0.5 + Math.random() / 2));
}
