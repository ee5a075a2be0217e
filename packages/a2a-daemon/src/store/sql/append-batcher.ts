import { DaemonError } from '@a2a-gateway/engine';
import type { Commit } from '@a2a-gateway/engine/store';
import { createAppendStatements } from './append-statement.ts';
import type { Database } from './database.ts';

interface Waiting {
  commit: Commit;
  resolve(won: boolean): void;
  reject(error: unknown): void;
}

const maxBatchesInFlight = 2;
const maxBatchSize = 100;
/** A larger entry travels alone, so that one tenant's upload does not hold up the others' commits. */
const maxSharedBodyLength = 256 * 1024;

/** All replicas lock rows in this order, so their batches cannot deadlock. */
function byTask({ commit: a }: Waiting, { commit: b }: Waiting): number {
  if (a.partition !== b.partition) return a.partition < b.partition ? -1 : 1;
  return a.taskId === b.taskId ? 0 : a.taskId < b.taskId ? -1 : 1;
}

/** Shares one round trip and one WAL flush among the commits that are waiting, whatever their tenants. */
export class AppendBatcher {
  readonly #database: Database;
  readonly #toStatement = createAppendStatements();
  #waiting: Waiting[] = [];
  #inFlight = 0;

  constructor(database: Database) {
    this.#database = database;
  }

  append(commit: Commit): Promise<boolean> {
    return new Promise((resolve, reject) => {
      const waiting = { commit, resolve, reject };
      if (commit.body.length > maxSharedBodyLength) void this.#write([waiting]);
      else if (this.#waiting.push(waiting) === 1) setImmediate(() => void this.#drain());
    });
  }

  async #drain(): Promise<void> {
    if (this.#inFlight >= maxBatchesInFlight) return;
    this.#inFlight++;
    while (this.#waiting.length > 0) {
      const outage = await this.#write(this.#waiting.splice(0, maxBatchSize).sort(byTask));
      // Otherwise each queued batch would wait out a timeout of its own before its callers heard.
      if (outage) for (const waiting of this.#waiting.splice(0)) waiting.reject(outage);
    }
    this.#inFlight--;
  }

  /** Settles every commit of the batch, and returns the error if the database was out of reach. */
  async #write(batch: Waiting[]): Promise<DaemonError | undefined> {
    try {
      const results = await this.#database.run(batch.map(({ commit }) => this.#toStatement(commit)));
      for (const [index, waiting] of batch.entries()) waiting.resolve(results[index]?.length === 1);
    } catch (error) {
      const outage = DaemonError.is(error, 'unavailable') ? error : undefined;
      if (outage || batch.length === 1) for (const waiting of batch) waiting.reject(error);
      // One bad write rolled back its neighbours, so each gets a transaction of its own.
      else await Promise.all(batch.map((waiting) => this.#write([waiting])));
      return outage;
    }
    return undefined;
  }
}
