import { DaemonError } from '../daemon-error.ts';

interface Parts {
  flushMs: number;
  hasDraft(): boolean;
  store(): Promise<void>;
  onError(error: unknown): void;
}

/** Decides when a task's draft is stored. */
export class Flusher {
  readonly #parts: Parts;
  #timer: NodeJS.Timeout | undefined;
  #underWay = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** If the store is away, the draft waits for the next try. */
  now(): void {
    this.#underWay++;
    this.#parts
      .store()
      .finally(() => this.#underWay--)
      .then(
        () => this.later(),
        (error: unknown) => (DaemonError.is(error, 'unavailable') ? this.later() : this.#parts.onError(error)),
      );
  }

  later(): void {
    // On a store that hangs, queued flushes would each wait out a timeout, ahead of every caller.
    if (this.#timer || this.#underWay > 0 || !this.#parts.hasDraft()) return;
    const { flushMs } = this.#parts;
    // Flushes fall on four beats of the interval, so that many tasks share each round trip and each WAL write.
    const waitMs = flushMs - (Date.now() % Math.ceil(flushMs / 4));
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.now();
    }, waitMs);
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
