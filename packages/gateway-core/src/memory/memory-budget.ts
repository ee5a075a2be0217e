import { getHeapStatistics } from 'node:v8';
import { positive } from '../limits.ts';

/** Bytes that count against a budget until they are released. */
export interface Hold {
  /** Never refused. Does nothing once the hold is released. */
  resize(bytes: number): void;
  /** Safe to call twice. */
  release(): void;
}

/**
 * Counts what a process keeps in memory for each partition. It allocates nothing: holders say what they keep.
 * Callers who have not signed in share the partition `undefined`.
 */
export interface MemoryBudget {
  readonly bytes: number;
  /** For new work. Gives nothing when the partition has no room. */
  tryHold(partition: string | undefined, bytes: number): Hold | undefined;
  /** For what is in memory already, or must not be refused. */
  hold(partition: string | undefined, bytes: number): Hold;
  /** What all partitions hold. */
  heldBytes(): number;
}

/** The rest is for the program itself, and for garbage that is not yet collected. */
const shareOfHeap = 0.4;

/**
 * A partition may hold twice what it leaves free. So one alone gets two thirds of the budget, the next two thirds of
 * the rest, and there is room for a quiet one however busy those are. Default size: 40% of the heap's limit.
 *
 * @example
 * const hold = createMemoryBudget().tryHold(partition, bytes);
 * if (!hold) throw new HttpError(429, 'Busy', { headers: { 'Retry-After': '1' } });
 * hold.release();
 */
export function createMemoryBudget(options: { bytes?: number } = {}): MemoryBudget {
  const size = positive('memory.bytes', options.bytes ?? Math.floor(getHeapStatistics().heap_size_limit * shareOfHeap));
  const heldBy = new Map<string | undefined, number>();
  let held = 0;
  /** Like `held`, but what a partition could not be refused never takes the last of the others' room. */
  let taken = 0;
  const takenBy = (own: number): number => Math.min(own, Math.floor(size * 0.8));

  function add(partition: string | undefined, bytes: number): void {
    const before = heldBy.get(partition) ?? 0;
    const after = before + bytes;
    held += bytes;
    taken += takenBy(after) - takenBy(before);
    if (after > 0) heldBy.set(partition, after);
    else heldBy.delete(partition);
  }

  function hold(partition: string | undefined, bytes: number): Hold {
    let current = 0;
    let released = false;
    const resize = (next: number): void => {
      if (released) return;
      add(partition, Math.ceil(next) - current);
      current = Math.ceil(next);
    };
    resize(bytes);
    return {
      resize,
      release() {
        resize(0);
        released = true;
      },
    };
  }

  return {
    bytes: size,
    hold,
    tryHold(partition, bytes) {
      // What is too large for any share gets its turn while the process is nearly idle, rather than never.
      const asked = Math.min(bytes, size / 2);
      const own = (heldBy.get(partition) ?? 0) + asked;
      return own <= 2 * (size - taken - asked) ? hold(partition, bytes) : undefined;
    },
    heldBytes: () => held,
  };
}
