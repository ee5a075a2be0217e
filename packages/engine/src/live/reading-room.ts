import { DaemonError } from '../daemon-error.ts';
import { type Memory, type MemoryHold, smallTaskLength } from '../memory.ts';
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

function seatOn(hold: MemoryHold | undefined, leave?: () => void): Seat {
  return {
    finishReading: () => hold?.release(),
    [Symbol.dispose]() {
      hold?.release();
      leave?.();
    },
  };
}

/** Asks how large a log is before it is read, so that reading draws on the memory budget. */
export class ReadingRoom {
  readonly #log: TaskLogStore;
  readonly #memory: Memory;
  /** The end of each partition's line for its one seat beyond the budget. */
  readonly #overdrafts = new Map<string, Promise<void>>();

  constructor(log: TaskLogStore, memory: Memory) {
    this.#log = log;
    this.#memory = memory;
  }

  async enter(ref: TaskRef, urgent: boolean): Promise<Seat> {
    const { partition } = ref;
    const size = (await this.#log.size?.(ref)) ?? 0;
    if (size <= smallTaskLength) return seatOn(undefined);
    const hold = this.#memory.tryHold(partition, size * bytesPerByteRead);
    if (hold) return seatOn(hold);
    if (!urgent) throw noRoom();

    const ahead = this.#overdrafts.get(partition);
    const { promise: left, resolve } = Promise.withResolvers<void>();
    this.#overdrafts.set(partition, left);
    await ahead;
    return seatOn(this.#memory.hold(partition, size * bytesPerByteRead), () => {
      if (this.#overdrafts.get(partition) === left) this.#overdrafts.delete(partition);
      resolve();
    });
  }
}
