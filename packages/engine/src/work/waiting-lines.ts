import { digest } from '../log/ids.ts';
import type { Replica } from '../log/plan-commit.ts';
import type { Logger } from '../logger.ts';
import { repeat } from '../repeat.ts';
import type { Store } from '../store/store.ts';
import { Line, type Place } from './line.ts';
import { LineShare, type Standing } from './line-share.ts';

interface Parts {
  store: Store;
  replica: Replica;
  logger: Logger;
}

interface OpenLine {
  line: Line;
  share: LineShare;
  /** While a free slot is left for another replica: since when, and when one was last left. */
  yielding?: { since: number; leftAt: number };
  stop(): Promise<void>;
}

const tickMs = 250;
/** A slot that no other replica has taken by then is tried here after all. */
const maxYieldMs = 1_000;

/** Queues the tasks that a backend turned away, and shares its slots between partitions and between replicas. */
export class WaitingLines {
  readonly #parts: Parts;
  readonly #lines = new Map<string, OpenLine>();
  /** For each line, open or not, how many runs each partition has there. */
  readonly #held = new Map<string, Map<string, number>>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  has(key: string): boolean {
    return this.#lines.get(key)?.line.next !== undefined;
  }

  /** See `Line.wait`. */
  async wait(key: string, place: Place): Promise<number | undefined> {
    return place.signal.aborted ? undefined : (this.#lines.get(key) ?? this.#open(key)).line.wait(place);
  }

  /** Lets one task try, unless the slot that it would find is another replica's. */
  admitNext(key: string): void {
    const open = this.#lines.get(key);
    if (!open?.yielding) open?.line.admitNext();
  }

  /** A backend took a turn, and may have room for more. Dispose the result when the run's stream ends. */
  occupy(keys: readonly string[], partition: string): Disposable {
    for (const key of keys) {
      this.#count(key, partition, 1);
      const open = this.#lines.get(key);
      if (open) open.line.awaySince = undefined;
      this.admitNext(key);
    }
    return {
      [Symbol.dispose]: () => {
        for (const key of keys) {
          this.#count(key, partition, -1);
          this.#offerSlot(key);
        }
      },
    };
  }

  async close(): Promise<void> {
    const closing = [...this.#lines.values()].map(({ stop, share }) => stop().then(() => share.leave()));
    this.#lines.clear();
    await Promise.allSettled(closing);
  }

  #count(key: string, partition: string, by: number): void {
    const held = this.#held.get(key) ?? new Map<string, number>();
    const count = (held.get(partition) ?? 0) + by;
    if (count > 0) held.set(partition, count);
    else held.delete(partition);
    if (held.size > 0) this.#held.set(key, held);
    else this.#held.delete(key);
  }

  /** The replica that frees a slot knows first, and would otherwise keep it for ever. */
  #offerSlot(key: string): void {
    const open = this.#lines.get(key);
    const standing = open && this.#standing(key, open);
    if (!open || !standing) return;
    if (open.share.isOutranked(standing))
      open.yielding = { since: open.yielding?.since ?? Date.now(), leftAt: Date.now() };
    else open.line.admitNext();
  }

  #standing(key: string, { line, yielding }: OpenLine): Standing | undefined {
    const { next } = line;
    if (!next) return undefined;
    const name = (partition: string): string => digest([partition]).slice(0, 16);
    const held = [...(this.#held.get(key) ?? [])].map(([partition, count]) => [name(partition), count]);
    return {
      held: Object.fromEntries(held),
      next: { ...next, partition: name(next.partition) },
      leftAt: yielding?.leftAt ?? null,
    };
  }

  #open(key: string): OpenLine {
    const { store, replica, logger } = this.#parts;
    const open: OpenLine = {
      line: new Line(() => {
        // The store may be away, and with it the ticks that end a yield.
        if (open.yielding && Date.now() - open.yielding.since > maxYieldMs) open.yielding = undefined;
        this.admitNext(key);
      }),
      share: new LineShare(store, key, replica.id),
      stop: repeat(tickMs, () => this.#tick(key, open), logger),
    };
    this.#lines.set(key, open);
    return open;
  }

  async #tick(key: string, open: OpenLine): Promise<void> {
    const { line, share } = open;
    line.admitOverdue();
    const before = this.#standing(key, open);
    if (!before || line.awaySince !== undefined || this.#parts.store.exclusive) {
      open.yielding = undefined;
      await share.leave();
      if (line.next) return;
      this.#lines.delete(key);
      void open.stop();
      return;
    }
    const wasLeftASlot = await share.exchange(before);
    const standing = this.#standing(key, open);
    const isNext = standing !== undefined && !share.isOutranked(standing);
    const yieldIsOver = open.yielding !== undefined && (isNext || Date.now() - open.yielding.since > maxYieldMs);
    if (yieldIsOver) open.yielding = undefined;
    if (yieldIsOver || (wasLeftASlot && isNext)) line.admitNext();
  }
}
