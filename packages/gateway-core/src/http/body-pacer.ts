// Parsing, storing, forwarding and echoing a message together take about this long.
const msPerByte = 25e-6;
const msPerItem = 4e-3;
/** A cheaper body, such as a cancel, never waits. */
const leastMs = 5;

/**
 * Spaces out each partition's large bodies by the time that they take to handle. Side by side, they would put a long
 * step into every turn of the event loop, and another tenant's request needs a dozen turns.
 */
export class BodyPacer {
  /** When each partition's last body has had its time. Each wait starts as the one before ends, so none bunch up. */
  readonly #lines = new Map<string | undefined, Promise<void>>();

  /** Gives something to wait for, unless the body may be parsed at once. */
  turn(owner: string | undefined, bytes: number, items: number): Promise<void> | undefined {
    const costMs = bytes * msPerByte + items * msPerItem;
    if (costMs < leastMs) return undefined;
    const before = this.#lines.get(owner);
    const line: Promise<void> = Promise.resolve(before)
      .then(() => new Promise((resolve) => setTimeout(resolve, costMs).unref()))
      .then(() => {
        if (this.#lines.get(owner) === line) this.#lines.delete(owner);
      });
    this.#lines.set(owner, line);
    return before;
  }
}
