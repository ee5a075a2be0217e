import { Shelf } from '../store/shelves.ts';
import type { Store } from '../store/store.ts';

/** One replica's place in the line for a backend. This shape is stored. Partitions appear as digests. */
export type Standing = {
  /** How many of the backend's slots each partition has here. */
  held: Record<string, number>;
  /** Whose turn it is here, and since when it has waited. */
  next: { partition: string; since: number };
  /** Set while this replica leaves a slot free for another. Only its changes matter, not its value. */
  leftAt: number | null;
};

/** A living replica writes its standing several times a second, and its clock is within seconds of this one. */
const staleMs = 10_000;

/** The fewest slots in all go first, then the fewest on that replica, then the longest wait. */
function compare(a: Standing, b: Standing, all: readonly Standing[]): number {
  const inAll = ({ next }: Standing): number => all.reduce((sum, { held }) => sum + (held[next.partition] ?? 0), 0);
  const here = ({ next, held }: Standing): number => held[next.partition] ?? 0;
  return inAll(a) - inAll(b) || here(a) - here(b) || a.next.since - b.next.since;
}

/** What the replicas that wait for one backend know of each other. The backend alone decides what starts. */
export class LineShare {
  readonly #shelf: Shelf;
  readonly #replicaId: string;
  #others = new Map<string, Standing>();
  #hasPublished = false;

  constructor(store: Store, line: string, replicaId: string) {
    this.#shelf = new Shelf(store, 'line', line);
    this.#replicaId = replicaId;
  }

  isOutranked(own: Standing): boolean {
    const others = [...this.#others.values()];
    return others.some((other) => compare(other, own, [own, ...others]) < 0);
  }

  /** Says whether another replica has left a slot free since the last exchange. */
  async exchange(own: Standing): Promise<boolean> {
    this.#hasPublished = true;
    const [notes] = await Promise.all([Array.fromAsync(this.#shelf.all()), this.#shelf.put(this.#replicaId, own)]);
    const before = this.#others;
    this.#others = new Map();
    for (const { id, setting, updatedAt } of notes) {
      if (id === this.#replicaId) continue;
      if (Date.now() - updatedAt.getTime() < staleMs) this.#others.set(id, setting as Standing);
      else await this.#shelf.delete(id);
    }
    return [...this.#others].some(([id, { leftAt }]) => leftAt !== null && leftAt !== before.get(id)?.leftAt);
  }

  async leave(): Promise<void> {
    this.#others.clear();
    if (this.#hasPublished) await this.#shelf.delete(this.#replicaId);
    this.#hasPublished = false;
  }
}
