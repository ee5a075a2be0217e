import { DaemonError } from '@a2a-gateway/engine';
import { isLockTimeout } from './database-error.ts';

interface Share {
  running: number;
  waiting: PromiseWithResolvers<void>[];
}

/** The driver queues all queries in one line. This keeps a partition's backlog out of it, and so out of others' way. */
export class PoolShares {
  readonly #limit: number;
  readonly #shares = new Map<string, Share>();

  /** `limit` is how many queries one partition may have under way. */
  constructor(limit: number) {
    this.#limit = limit;
  }

  async run<T>(partition: string, query: () => Promise<T>): Promise<T> {
    const share = this.#shares.get(partition) ?? { running: 0, waiting: [] };
    this.#shares.set(partition, share);
    if (share.running < this.#limit) share.running++;
    else {
      const turn = Promise.withResolvers<void>();
      share.waiting.push(turn);
      await turn.promise;
    }
    try {
      return await query();
    } catch (error) {
      // In an outage, each would otherwise wait out a timeout of its own.
      if (DaemonError.is(error, 'unavailable') && !isLockTimeout(error))
        for (const turn of share.waiting.splice(0)) turn.reject(error);
      throw error;
    } finally {
      const next = share.waiting.shift();
      if (next) next.resolve();
      else if (--share.running === 0) this.#shares.delete(partition);
    }
  }
}
