import { DaemonError } from '../daemon-error.ts';
import { type Memory, smallTaskLength } from '../memory.ts';
import type { TaskLogStore, TaskRef } from '../store/store.ts';

/** Room to read one log. Dispose it when the task is no longer in use. */
export interface Seat extends Disposable {
  /** From now on the copy itself is counted. */
  finishReading(): void;
}

/** The driver's buffer, its text and the parsed copy exist together. */
const bytesPerByteRead = 5;

export function noRoom(): DaemonError {
  const message = "This partition's open tasks use all the memory that it may have here. Try again shortly.";
  return new DaemonError('overloaded', message);
}

/** Parsing a log of this size takes some milliseconds, so a partition's are read one at a time. */
const longReadBytes = 1_000_000;
/** The rest after such a read, in which other partitions' requests can run from start to end. */
const restMsPerByte = 10e-6;

/** Lets one holder of each partition in at a time. */
class Lines {
  readonly #ends = new Map<string, Promise<void>>();

  /** Resolves to what lets the next one in. Calling that twice is safe. */
  async join(partition: string): Promise<() => void> {
    const ahead = this.#ends.get(partition);
    const { promise: left, resolve } = Promise.withResolvers<void>();
    this.#ends.set(partition, left);
    await ahead;
    return () => {
      if (this.#ends.get(partition) === left) this.#ends.delete(partition);
      resolve();
    };
  }
}

function seatOf(finishReading: () => void, leave?: () => void): Seat {
  return {
    finishReading,
    [Symbol.dispose]() {
      finishReading();
      leave?.();
    },
  };
}

/** Asks how large a log is before it is read, so that reading draws on the memory budget. */
export class ReadingRoom {
  readonly #log: TaskLogStore;
  readonly #memory: Memory;
  readonly #longReads = new Lines();
  /** For each partition's one seat beyond the budget. */
  readonly #overdrafts = new Lines();
  readonly #sizing = new Map<string, Promise<number>>();

  constructor(log: TaskLogStore, memory: Memory) {
    this.#log = log;
    this.#memory = memory;
  }

  async enter(ref: TaskRef, urgent: boolean): Promise<Seat> {
    const { partition } = ref;
    const size = (await this.#sizeOf(ref)) ?? 0;
    if (size <= smallTaskLength) return seatOf(() => {});
    const hold = this.#memory.tryHold(partition, size * bytesPerByteRead);
    if (hold) {
      const letNextRead = size > longReadBytes ? await this.#longReads.join(partition) : undefined;
      return seatOf(() => {
        hold.release();
        if (letNextRead) setTimeout(letNextRead, size * restMsPerByte);
      });
    }
    if (!urgent) throw noRoom();

    const leave = await this.#overdrafts.join(partition);
    const overdraft = this.#memory.hold(partition, size * bytesPerByteRead);
    return seatOf(() => overdraft.release(), leave);
  }

  /** Calls that come together share one query, and so keep their order: the first of two answers wins. */
  #sizeOf(ref: TaskRef): Promise<number> | undefined {
    const key = JSON.stringify([ref.partition, ref.taskId]);
    const size = this.#sizing.get(key) ?? this.#log.size?.(ref).finally(() => this.#sizing.delete(key));
    if (size) this.#sizing.set(key, size);
    return size;
  }
}
