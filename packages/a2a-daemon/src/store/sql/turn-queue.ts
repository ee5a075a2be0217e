/** A queue in which partitions take turns, so that one's backlog delays another by one item at most. */
export class TurnQueue<T> {
  readonly #lines = new Map<string, T[]>();

  get isEmpty(): boolean {
    return this.#lines.size === 0;
  }

  push(partition: string, item: T): void {
    const line = this.#lines.get(partition);
    if (line) line.push(item);
    else this.#lines.set(partition, [item]);
  }

  /** Removes each item as it is yielded. */
  *take(): Generator<T> {
    // A Map's iterator also visits the keys that are put back behind it.
    for (const [partition, line] of this.#lines) {
      const item = line.shift() as T;
      this.#lines.delete(partition);
      if (line.length > 0) this.#lines.set(partition, line);
      yield item;
    }
  }
}
