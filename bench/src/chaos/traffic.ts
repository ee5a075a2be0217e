import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller } from './caller.ts';

/** Past this, new callers wait, so that a machine which cannot keep the pace makes the run longer and does not drown. */
const maxOpen = 600;

/** Lets each caller in at its planned time. */
export class Traffic {
  started = 0;
  readonly #callers: readonly Caller[];

  constructor(callers: readonly Caller[]) {
    this.#callers = callers;
  }

  get isLate(): boolean {
    return this.#callers.length - this.started > maxOpen;
  }

  async play(): Promise<void> {
    const open = new Set<Promise<void>>();
    const startedAt = Date.now();
    for (const caller of this.#callers) {
      const earlyMs = startedAt + caller.plan.startsAtMs - Date.now();
      if (earlyMs > 0) await sleep(earlyMs);
      while (open.size >= maxOpen) await sleep(20);
      const playing = caller.play().finally(() => open.delete(playing));
      open.add(playing);
      this.started++;
    }
    await Promise.all(open);
  }
}
