interface Line {
  /** Each partition's waiters, oldest first. The map's order is the partitions' turn. */
  partitions: Map<string, (() => void)[]>;
  timer?: NodeJS.Timeout;
}

const defaultRetryMs = 1_000;

/** Queues the tasks that a busy backend turned away. One tries at a time, and partitions take turns. */
export class WaitingLines {
  readonly #lines = new Map<string, Line>();

  has(backend: string): boolean {
    return this.#lines.has(backend);
  }

  /** Resolves when it is this task's turn to try, or when the signal aborts. One that has tried keeps its place. */
  wait(
    backend: string,
    place: { partition: string; signal: AbortSignal; tried?: { retryAfterMs?: number } },
  ): Promise<void> {
    const { partition, signal, tried } = place;
    if (signal.aborted) return Promise.resolve();
    const line: Line = this.#lines.get(backend) ?? { partitions: new Map() };
    const waiters = line.partitions.get(partition) ?? [];
    this.#lines.set(backend, line);
    line.partitions.set(partition, waiters);
    line.timer ??= setTimeout(() => this.admitNext(backend), tried?.retryAfterMs ?? defaultRetryMs);

    return new Promise((resolve) => {
      const leave = (): void => {
        signal.removeEventListener('abort', leave);
        waiters.splice(waiters.indexOf(leave), 1);
        if (waiters.length === 0) line.partitions.delete(partition);
        if (line.partitions.size === 0) {
          clearTimeout(line.timer);
          this.#lines.delete(backend);
        }
        resolve();
      };
      signal.addEventListener('abort', leave);
      if (tried) waiters.unshift(leave);
      else waiters.push(leave);
    });
  }

  /** Lets one task try, because the backend may have room. */
  admitNext(backend: string): void {
    const line = this.#lines.get(backend);
    const [next] = line?.partitions ?? [];
    if (!line || !next) return;
    const [partition, waiters] = next;
    clearTimeout(line.timer);
    line.timer = setTimeout(() => this.admitNext(backend), defaultRetryMs);
    line.partitions.delete(partition);
    line.partitions.set(partition, waiters);
    waiters[0]?.();
  }
}
