/** Tells one reader its news. It must not throw. */
type Delivery = () => void;

interface Lane {
  /** In this turn of the event loop. */
  spentMs: number;
  waiting: Set<Delivery>;
}

/** So few readers cost no more than the task itself, and are told at once. */
export const fewReaders = 2;
const sliceMs = 2;
/** A turn that took this long, as one with a large update does, is followed by a rest as long. */
const longTurnMs = 10;

/**
 * Gives each partition a slice of every turn of the event loop in which to tell its readers, and leaves the rest to
 * later turns. Without it, 1,000 feeds of 20 tasks held other tenants up for five seconds.
 */
export class FanOut {
  readonly #lanes = new Map<string, Lane>();

  /** A delivery that is already waiting keeps its place, and runs once. */
  add(partition: string, delivery: Delivery): void {
    let lane = this.#lanes.get(partition);
    if (!lane) {
      lane = { spentMs: 0, waiting: new Set() };
      this.#lanes.set(partition, lane);
      setImmediate(this.#endTurn, partition, lane);
    }
    if (lane.spentMs < sliceMs && lane.waiting.size === 0) run(lane, delivery);
    else lane.waiting.add(delivery);
  }

  readonly #endTurn = (partition: string, lane: Lane): void => {
    if (lane.spentMs < longTurnMs) this.#beginTurn(partition, lane);
    else setTimeout(() => this.#beginTurn(partition, lane), Math.min(lane.spentMs, 500));
  };

  #beginTurn(partition: string, lane: Lane): void {
    if (lane.waiting.size === 0) return void this.#lanes.delete(partition);
    lane.spentMs = 0;
    for (const delivery of lane.waiting) {
      lane.waiting.delete(delivery);
      run(lane, delivery);
      if (lane.spentMs >= sliceMs) break;
    }
    setImmediate(this.#endTurn, partition, lane);
  }
}

function run(lane: Lane, delivery: Delivery): void {
  const startedAt = performance.now();
  delivery();
  lane.spentMs += performance.now() - startedAt;
}
