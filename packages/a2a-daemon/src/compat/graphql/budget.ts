import { setMaxListeners } from 'node:events';
import { DaemonError } from '@a2a-gateway/engine';
import type { Hold, MemoryBudget } from '@a2a-gateway/gateway-core';
import type { Turns } from '../../protocol/turns.ts';
import { limits, tooComplex } from './limits.ts';

/** What all of a daemon's GraphQL requests draw on. */
export interface Shared {
  memory: MemoryBudget;
  /** One read at a time for a partition, because rows can be counted only once they are in memory. */
  reads: Turns;
}

/** As on the other routes, a request that handles no more than this is never refused for room. */
const smallSize = 65_536;
const bytesPerCharacter = 2;

/** What one request may still use. Disposing of it frees its memory. */
export class Budget implements Disposable {
  readonly #shared: Shared;
  readonly #partition: string;
  readonly #ended = new AbortController();
  #cost = 0;
  #size = 0;
  #hold: Hold | undefined;
  #refusal: Error | undefined;

  constructor(shared: Shared, partition: string) {
    this.#shared = shared;
    this.#partition = partition;
    // Each row of a page may wait for a read.
    setMaxListeners(0, this.#ended.signal);
  }

  spend(cost: number): void {
    this.#cost += cost;
    if (this.#cost <= limits.cost) return;
    throw tooComplex(`The request costs more than ${limits.cost}. Lower its limit, or select fewer fields.`);
  }

  /** Counts a value that was read or is about to be sent. */
  weigh<T>(value: T): T {
    this.#refusal ??= this.#grow(JSON.stringify(value ?? null).length);
    if (this.#refusal) throw this.#refusal;
    return value;
  }

  /** Large reads take turns, so that they stop as soon as the size or the memory is used up. */
  async read<T>(load: () => Promise<T>): Promise<T> {
    using _turn = await this.#shared.reads.take(this.#partition, this.#partition, this.#ended.signal);
    if (this.#refusal) throw this.#refusal;
    return this.weigh(await load());
  }

  [Symbol.dispose](): void {
    this.#ended.abort();
    this.#refusal ??= this.#ended.signal.reason;
    this.#hold?.release();
  }

  #grow(characters: number): Error | undefined {
    const size = this.#size + characters;
    if (size > limits.size)
      return tooComplex(`The request handles more than ${limits.size} characters. Lower its limit.`);
    if (size > smallSize) {
      this.#hold?.resize(0);
      const larger = this.#shared.memory.tryHold(this.#partition, size * bytesPerCharacter);
      if (!larger) {
        this.#hold?.resize(this.#size * bytesPerCharacter);
        return new DaemonError(
          'overloaded',
          'There is no memory free for this request. Try again, or lower its limit.',
        );
      }
      this.#hold = larger;
    }
    this.#size = size;
    return undefined;
  }
}
