import { setTimeout as sleep } from 'node:timers/promises';
import { HandlerError } from '@a2a-gateway/handler';
import { bytesPerCharacter, hasRoom, type Memory, type MemoryHold, smallTaskLength } from '../memory.ts';

/** One run's claim on memory for its output. Dispose it once that is stored. */
export interface Allowance extends Disposable {
  /** Gives something to wait for before the run is read further, or nothing. Throws if it could never fit. */
  grow(length: number, signal: AbortSignal): Promise<void> | undefined;
}

const lookAgainMs = 50;
/** What one partition alone may hold of the budget. */
const largestShare = 2 / 3;

/**
 * A short prompt can have a long answer, so admitting tasks is not enough. While a partition has no room, one of its
 * large answers goes on and the others are left unread at their backends.
 */
export class AnswerRoom {
  readonly #memory: Memory;
  readonly #overdrawn = new Map<string, Allowance>();

  constructor(memory: Memory) {
    this.#memory = memory;
  }

  /** It counts on top of the stored log: output is copied as it is stored, and again when the task ends. */
  open(partition: string): Allowance {
    let hold: MemoryHold | undefined;
    let counted = 0;
    const waitForRoom = async (signal: AbortSignal): Promise<void> => {
      while (!signal.aborted && !hasRoom(this.#memory, partition, 0)) {
        if (!this.#overdrawn.has(partition)) this.#overdrawn.set(partition, allowance);
        if (this.#overdrawn.get(partition) === allowance) return;
        await sleep(lookAgainMs);
      }
    };
    const allowance: Allowance = {
      grow: (length, signal) => {
        if (length - counted <= smallTaskLength) return undefined;
        if (length * bytesPerCharacter > (this.#memory.bytes ?? Number.POSITIVE_INFINITY) * largestShare) {
          throw new HandlerError(
            "This gateway's memory budget is too small, so the answer could not grow. Ask for less, or raise the budget.",
          );
        }
        counted = length;
        hold ??= this.#memory.hold(partition, 0);
        hold.resize(length * bytesPerCharacter);
        return waitForRoom(signal);
      },
      [Symbol.dispose]: () => {
        hold?.release();
        if (this.#overdrawn.get(partition) === allowance) this.#overdrawn.delete(partition);
      },
    };
    return allowance;
  }
}
