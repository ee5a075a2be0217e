import { DaemonError } from '../daemon-error.ts';
import type { Draft } from './draft.ts';

interface Parts {
  flushMs: number;
  draft: Draft;
  isFollowed(): 'yes' | 'no' | 'perhaps';
  store(): Promise<void>;
  onError(error: unknown): void;
}

/** How long text that no other replica reads may wait: so many flush intervals, and no more than so long. */
const unreadIntervals = 25;
const maxUnreadMs = 5_000;

/** Decides when a task's draft is stored. */
export class Flusher {
  readonly #parts: Parts;
  #timer: NodeJS.Timeout | undefined;
  #isUnhurried = false;
  #underWay = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Never rejects. If the store is away, the draft waits for the next try. */
  now(): Promise<void> {
    this.cancel();
    this.#underWay++;
    return this.#parts
      .store()
      .finally(() => this.#underWay--)
      .then(
        () => this.later(),
        (error: unknown) => (DaemonError.is(error, 'unavailable') ? this.later() : this.#parts.onError(error)),
      );
  }

  later(): void {
    const { flushMs, draft, isFollowed } = this.#parts;
    if (this.#isUnhurried && !draft.canWait) this.cancel();
    // On a store that hangs, queued flushes would each wait out a timeout, ahead of every caller.
    if (this.#timer || this.#underWay > 0 || draft.events.length === 0) return;
    const followed = isFollowed();
    this.#isUnhurried = followed === 'no' && draft.canWait;
    const soonMs = followed === 'yes' ? flushMs / 2 : flushMs;
    const intervalMs = this.#isUnhurried ? Math.max(flushMs, Math.min(flushMs * unreadIntervals, maxUnreadMs)) : soonMs;
    // Flushes fall on beats, so that many tasks share each round trip and each WAL write.
    const waitMs = intervalMs - (Date.now() % Math.ceil(soonMs / 4));
    this.#timer = setTimeout(() => void this.now(), waitMs);
  }

  cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#isUnhurried = false;
  }
}
