interface Step {
  start(): void;
  restMs: number;
}

interface Line {
  steps: Step[];
  turnsGivenWay: number;
}

type Owner = string | undefined;

/** A step that takes this long is followed by a rest as long, in which others' requests can run from start to end. */
const longStepMs = 10;
const maxRestMs = 500;
/** A line gives way in no more turns than this before its next step, so that endless connecting cannot stop it. */
const maxTurnsGivenWay = 32;

/**
 * Lets each owner take one step in each turn of the event loop. A request needs a dozen turns, and Node accepts one
 * connection a turn, so a tenant that put a thousand steps into every turn would hold up all others.
 */
export class Pacer {
  /** An owner has a line from its first step until a turn in which it has none. */
  readonly #lines = new Map<Owner, Line>();
  /** Accepted in this turn or the last. */
  #newConnections = 0;

  /** Call it for each new connection. Lines wait while those keep coming, so that the turns that accept them are short. */
  giveWay(): void {
    this.#newConnections++;
    setImmediate(() => setImmediate(() => this.#newConnections--));
  }

  /** For a step that is usually short. Gives nothing to wait for unless the owner has taken one in this turn. */
  turn(owner: Owner): Promise<void> | undefined {
    if (this.#lines.has(owner)) return this.longTurn(owner);
    this.#open(owner);
    return undefined;
  }

  /** The step is all that the caller does next without waiting. `restMs` leaves time for its later consequences. */
  longTurn(owner: Owner, restMs = 0): Promise<void> {
    const line = this.#lines.get(owner) ?? this.#open(owner);
    return new Promise((start) => line.steps.push({ start, restMs }));
  }

  #open(owner: Owner): Line {
    const line: Line = { steps: [], turnsGivenWay: 0 };
    this.#lines.set(owner, line);
    setImmediate(() => this.#next(owner, line));
    return line;
  }

  #next(owner: Owner, line: Line): void {
    if (this.#newConnections > 0 && line.turnsGivenWay++ < maxTurnsGivenWay)
      return void setImmediate(() => this.#next(owner, line));
    line.turnsGivenWay = 0;
    const step = line.steps.shift();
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
