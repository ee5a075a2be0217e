import { setTimeout as sleep } from 'node:timers/promises';
import type { Sql } from 'postgres';

const pauseMs = 500;

/** A demoted server keeps its connections, and only a new one finds where the address leads now. */
export class Reconnector {
  readonly #pool: Sql;
  readonly #onPrimary: () => void;
  #isRunning = false;
  #isClosed = false;

  constructor(pool: Sql, onPrimary: () => void) {
    this.#pool = pool;
    this.#onPrimary = onPrimary;
  }

  /** Replaces the pool's connections until they lead to a server that takes writes. */
  start(): void {
    if (this.#isRunning) return;
    this.#isRunning = true;
    void this.#run().finally(() => {
      this.#isRunning = false;
    });
  }

  close(): void {
    this.#isClosed = true;
  }

  async #run(): Promise<void> {
    do {
      await sleep(pauseMs, undefined, { ref: false });
      if (this.#isClosed) return;
      // Each connection first finishes its queries, and the pool opens others as it needs them.
      void this.#pool.close();
    } while (!(await this.#takesWrites()));
    this.#onPrimary();
  }

  #takesWrites(): Promise<boolean> {
    return this.#pool`show transaction_read_only`.values().then(
      ([row]) => row?.[0] === 'off',
      () => false,
    );
  }
}
