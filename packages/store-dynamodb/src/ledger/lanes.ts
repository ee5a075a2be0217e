import type { Commit, UsageChange } from '@a2a-gateway/engine/store';
import { newWriteId } from '../dynamo/chunks.ts';

/** A change, the counter that it goes to, and its number there. */
export interface NumberedUsage extends UsageChange {
  lane: string;
  number: number;
}

/** Disposing of it frees the lane. */
export interface Turn extends Disposable {
  usage: NumberedUsage;
  /** Says that the change has been counted, or never will be. */
  conclude(): void;
}

/**
 * Lets any replica add a change to a counter exactly once, with one write and no transaction. A lane's counters take
 * only a higher number than their last, which is sound because a lane has one change under way at a time.
 */
export class Lanes {
  readonly #busy = new Set<string>();
  #series = newWriteId();
  #lastNumber = 0;

  take({ partition, usage }: Commit): Turn | undefined {
    if (!usage) return undefined;
    const series = this.#series;
    const nameOf = (index: number): string => JSON.stringify([series, index, partition, usage.caller, usage.agent]);
    // The lowest free one, since each lane that a caller uses is an item more for reports to read.
    let index = 0;
    while (this.#busy.has(nameOf(index))) index++;
    this.#busy.add(nameOf(index));
    let isConcluded = false;
    return {
      usage: { ...usage, lane: `${series}.${index}`, number: ++this.#lastNumber },
      conclude() {
        isConcluded = true;
      },
      [Symbol.dispose]: () => {
        this.#busy.delete(nameOf(index));
        // Another replica may count this change later, so its lane must never take a higher number.
        if (!isConcluded && this.#series === series) this.#series = newWriteId();
      },
    };
  }
}
