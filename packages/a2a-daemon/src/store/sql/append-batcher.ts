import { DaemonError } from '@a2a-gateway/engine';
import type { Commit } from '@a2a-gateway/engine/store';
import { createAppendStatements } from './append-statement.ts';
import type { Database } from './database.ts';
import { isLockTimeout, unavailable } from './database-error.ts';
import { TurnQueue } from './turn-queue.ts';

interface Waiting {
  commit: Commit;
  /** When it first found its task locked, by `performance.now()`. */
  blockedAt?: number;
  resolve(won: boolean): void;
  reject(error: unknown): void;
}

interface Lane {
  readonly queue: TurnQueue<Waiting>;
  readonly batchSize: number;
  inFlight: number;
}

/** For each of the two lanes, so appends never take more than four connections. */
const maxBatchesInFlight = 2;
const maxBatchLength = 1024 * 1024;
/** A larger entry travels alone, so that one tenant's upload does not hold up the others' commits. */
const maxSharedBodyLength = 256 * 1024;
const maxBlockedMs = 10_000;

/** All replicas take the locks that they wait for in this order, so their batches cannot deadlock. */
function byTask({ commit: a }: Waiting, { commit: b }: Waiting): number {
  if (a.partition !== b.partition) return a.partition < b.partition ? -1 : 1;
  return a.taskId === b.taskId ? 0 : a.taskId < b.taskId ? -1 : 1;
}

function nextBatch({ queue, batchSize }: Lane): Waiting[] {
  const batch: Waiting[] = [];
  let length = 0;
  for (const waiting of queue.take()) {
    length += waiting.commit.body.length;
    if (batch.push(waiting) === batchSize || length >= maxBatchLength) break;
  }
  return batch.sort(byTask);
}

/**
 * Shares one round trip and one WAL flush among the commits that are waiting, with partitions taking turns.
 * A commit whose task is locked waits here, not in the database, where it would keep a connection and its batch.
 */
export class AppendBatcher {
  readonly #database: Database;
  readonly #toStatement = createAppendStatements();
  readonly #shared: Lane = { queue: new TurnQueue(), batchSize: 100, inFlight: 0 };
  readonly #alone: Lane = { queue: new TurnQueue(), batchSize: 1, inFlight: 0 };

  constructor(database: Database) {
    this.#database = database;
  }

  append(commit: Commit): Promise<boolean> {
    const lane = commit.body.length > maxSharedBodyLength ? this.#alone : this.#shared;
    return new Promise((resolve, reject) => this.#enqueue(lane, { commit, resolve, reject }));
  }

  #enqueue(lane: Lane, waiting: Waiting): void {
    if (lane.queue.isEmpty) setImmediate(() => this.#drain(lane));
    lane.queue.push(waiting.commit.partition, waiting);
  }

  #drain(lane: Lane): void {
    while (lane.inFlight < maxBatchesInFlight && !lane.queue.isEmpty) {
      lane.inFlight++;
      void this.#write(lane, nextBatch(lane)).finally(() => {
        lane.inFlight--;
        this.#drain(lane);
      });
    }
  }

  async #write(lane: Lane, batch: Waiting[]): Promise<void> {
    try {
      const statements = batch.map(({ commit }) => this.#toStatement(commit));
      const results = await this.#database.run(statements, { impatient: true });
      for (const [index, waiting] of batch.entries()) {
        const outcome = results[index]?.[0]?.[0];
        if (outcome === 'locked') this.#tryLater(lane, waiting);
        else waiting.resolve(outcome === 'won');
      }
    } catch (error) {
      const isOutage = DaemonError.is(error, 'unavailable') && !isLockTimeout(error);
      // In an outage, each queued batch would otherwise wait out a timeout of its own before its callers heard.
      for (const waiting of isOutage ? [...batch, ...lane.queue.take()] : batch) {
        if (isOutage) waiting.reject(error);
        // One write rolled back its neighbours, so each gets a transaction of its own.
        else if (batch.length > 1) this.#enqueue(this.#alone, waiting);
        else if (isLockTimeout(error)) this.#tryLater(this.#alone, waiting);
        else waiting.reject(error);
      }
    }
  }

  /** Most locks are another replica's commit and last milliseconds, so the pauses start short and double. */
  #tryLater(lane: Lane, waiting: Waiting): void {
    waiting.blockedAt ??= performance.now();
    const blockedMs = performance.now() - waiting.blockedAt;
    if (blockedMs < maxBlockedMs) setTimeout(() => this.#enqueue(lane, waiting), Math.min(2 + blockedMs, 1_000));
    else waiting.reject(unavailable(new Error("Another database session holds a lock on the task's rows")));
  }
}
