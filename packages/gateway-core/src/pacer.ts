interface Step {
  start(): void;
  restMs: number;
}

type Owner = string | undefined;

/** A step that takes this long is followed by a rest as long, in which others' requests can run from start to end. */
const longStepMs = 10;
const maxRestMs = 500;

/**
 * Lets each owner take one step in each turn of the event loop. A request needs a dozen turns, and Node accepts one
 * connection a turn, so a tenant that put a thousand steps into every turn would hold up all others.
 */
export class Pacer {
  /** An owner has a line from its first step until a turn in which it has none. */
  readonly #lines = new Map<Owner, Step[]>();

  /** For a step that is usually short. Gives nothing to wait for unless the owner has taken one in this turn. */
  turn(owner: Owner): Promise<void> | undefined {
    if (this.#lines.has(owner)) return this.longTurn(owner);
    this.#open(owner);
    return undefined;
  }

  /** The step is all that the caller does next without waiting. `restMs` leaves time for its later consequences. */
  longTurn(owner: Owner, restMs = 0): Promise<void> {
    const line = this.#lines.get(owner) ?? this.#open(owner);
    return new Promise((start) => line.push({ start, restMs }));
  }

  #open(owner: Owner): Step[] {
    const line: Step[] = [];
    this.#lines.set(owner, line);
    setImmediate(() => this.#next(owner, line));
    return line;
  }

  #next(owner: Owner, line: Step[]): void {
    const step = line.shift();
    if (!step) return void this.#lines.delete(owner);
    let startedAt = 0;
    setImmediate(() => {
      startedAt = performance.now();
      step.start();
    });
    // Only the promises and ticks that the step sets off run between these two.
    setImmediate(() => {
      const tookMs = performance.now() - startedAt;
      const restMs = Math.max(step.restMs, tookMs < longStepMs ? 0 : Math.min(tookMs, maxRestMs));
      if (restMs > 0) setTimeout(() => this.#next(owner, line), restMs);
      else this.#next(owner, line);
    });
  }
}
