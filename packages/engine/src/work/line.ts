/** A task's place in a line. */
export interface Place {
  partition: string;
  signal: AbortSignal;
  /** How long it waits while the backend is away, before it tries out of turn. */
  patienceMs: number;
  /** Set when the backend has just turned it away, so that it keeps its place. Without `awaySince`, it was busy. */
  tried?: { retryAfterMs?: number; awaySince?: number };
}

interface Waiter {
  since: number;
  patienceMs: number;
  leave(): void;
}

const defaultRetryMs = 1_000;

/** The tasks that wait here for one backend or pool. One tries at a time, and partitions take turns. */
export class Line {
  /** Unset while the backend is merely busy. */
  awaySince: number | undefined;
  /** Each partition's waiters, oldest first. The map's order is the partitions' turn. */
  readonly #partitions = new Map<string, Waiter[]>();
  readonly #onRetry: () => void;
  #timer: NodeJS.Timeout | undefined;

  /** `onRetry` is called when nobody has tried for a while. */
  constructor(onRetry: () => void) {
    this.#onRetry = onRetry;
  }

  get next(): { partition: string; since: number } | undefined {
    const [[partition, [waiter]] = ['', []]] = this.#partitions;
    return waiter && { partition, since: waiter.since };
  }

  /** Resolves at the task's turn, or when its signal aborts: with the start of its wait for a backend that is away. */
  wait({ partition, signal, patienceMs, tried }: Place): Promise<number | undefined> {
    const waiters = this.#partitions.get(partition) ?? [];
    this.#partitions.set(partition, waiters);
    if (tried) this.awaySince = tried.awaySince && Math.min(tried.awaySince, this.awaySince ?? tried.awaySince);
    if (!this.#timer) this.#retryIn(tried?.retryAfterMs);

    return new Promise((resolve) => {
      const leave = (): void => {
        signal.removeEventListener('abort', leave);
        waiters.splice(waiters.indexOf(waiter), 1);
        if (waiters.length === 0) this.#partitions.delete(partition);
        if (this.#partitions.size === 0) this.#stopRetrying();
        resolve(this.awaySince && Math.max(this.awaySince, waiter.since));
      };
      const waiter = { since: tried?.awaySince ?? Date.now(), patienceMs, leave };
      signal.addEventListener('abort', leave);
      if (tried) waiters.unshift(waiter);
      else waiters.push(waiter);
    });
  }

  /** Lets one task try, because the backend may have room. */
  admitNext(): void {
    const [next] = this.#partitions;
    if (!next) return;
    const [partition, waiters] = next;
    this.#retryIn();
    this.#partitions.delete(partition);
    this.#partitions.set(partition, waiters);
    waiters[0]?.leave();
  }

  /** Lets each task that has run out of patience try a last time. */
  admitOverdue(): void {
    const { awaySince } = this;
    if (awaySince === undefined) return;
    for (const { since, patienceMs, leave } of [...this.#partitions.values()].flat())
      if (Date.now() - Math.max(awaySince, since) >= patienceMs) leave();
  }

  #retryIn(ms = defaultRetryMs): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#retryIn();
      this.#onRetry();
    }, ms);
  }

  #stopRetrying(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
