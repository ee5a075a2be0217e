import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller } from './caller.ts';

/** Past this, new callers wait, so that a machine which cannot keep the pace makes the run longer and does not drown. */
const maxOpen = 400;

/** Lets each caller in at its planned time. */
export class Traffic {
  readonly started: Caller[] = [];
  readonly #callers: readonly Caller[];
  readonly #closesAt: number;

  /** Callers that have not started after `minutes` never do. */
  constructor(callers: readonly Caller[], minutes = Number.POSITIVE_INFINITY) {
    this.#callers = callers;
    this.#closesAt = Date.now() + minutes * 60_000;
  }

  get isClosed(): boolean {
    return Date.now() >= this.#closesAt;
  }

  get isLate(): boolean {
    return this.#callers.length - this.started.length > maxOpen;
  }

  async play(): Promise<void> {
    const open = new Set<Promise<void>>();
    const startedAt = Date.now();
    for (const caller of this.#callers) {
      const earlyMs = startedAt + caller.plan.startsAtMs - Date.now();
      if (earlyMs > 0) await sleep(earlyMs);
      while (open.size >= maxOpen) await sleep(20);
      if (this.isClosed) break;
      const playing = caller.play().finally(() => open.delete(playing));
      open.add(playing);
      this.started.push(caller);
    }
    await Promise.all(open);
  }
}
