interface Share {
  running: number;
  /** Oldest first. */
  waiting: Set<() => void>;
}

interface Queue {
  running: number;
  shares: Map<string, Share>;
}

/**
 * Lets so many run at once under each key, and gives a free place to the waiting partition that has the fewest. A
 * partition that has none never waits, or it would wait for as long as another's requests hang.
 */
export class Turns {
  readonly #limit: number;
  readonly #queues = new Map<string, Queue>();

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Rejects with the signal's reason if that comes first. */
  async take(key: string, partition: string, signal: AbortSignal): Promise<Disposable> {
    signal.throwIfAborted();
    const queue = this.#queues.get(key) ?? { running: 0, shares: new Map<string, Share>() };
    const share = queue.shares.get(partition) ?? { running: 0, waiting: new Set() };
    this.#queues.set(key, queue);
    queue.shares.set(partition, share);

    await new Promise<void>((resolve, reject) => {
      const start = (): void => {
        share.waiting.delete(start);
        signal.removeEventListener('abort', giveUp);
        share.running++;
        queue.running++;
        resolve();
      };
      const giveUp = (): void => {
        share.waiting.delete(start);
        reject(signal.reason);
      };
      if (share.running === 0 || queue.running < this.#limit) return start();
      share.waiting.add(start);
      signal.addEventListener('abort', giveUp, { once: true });
    });

    return {
      [Symbol.dispose]: () => {
        share.running--;
        queue.running--;
        // To the back, so that equals take turns.
        queue.shares.delete(partition);
        if (share.running + share.waiting.size > 0) queue.shares.set(partition, share);
        this.#startNext(queue);
        if (queue.running === 0) this.#queues.delete(key);
      },
    };
  }

  #startNext({ shares, running }: Queue): void {
    let next: Share | undefined;
    for (const share of shares.values()) {
      if (share.waiting.size > 0 && share.running < (next?.running ?? Infinity)) next = share;
    }
    if (next && (next.running === 0 || running < this.#limit)) next.waiting.values().next().value?.();
  }
}
