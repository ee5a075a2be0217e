/** The calls that wait for a task. At shutdown each gives its task's id, which any other replica can take up. */
export class Waits {
  readonly #longestMs: number;
  readonly #open = new Map<AbortController, Promise<unknown>>();
  #hasEnded = false;

  constructor(longestMs: number) {
    this.#longestMs = longestMs;
  }

  get longestMs(): number {
    return this.#hasEnded ? 0 : this.#longestMs;
  }

  /** `answer` gets a signal that aborts when it must wait no longer. */
  async during(answer: (hurry: AbortSignal) => Promise<void>): Promise<void> {
    const hurry = new AbortController();
    const answered = answer(hurry.signal);
    this.#open.set(hurry, answered);
    await answered.finally(() => this.#open.delete(hurry));
  }

  /** Resolves once every open call has its reply, as the gateway ends their streams next. */
  async end(): Promise<void> {
    this.#hasEnded = true;
    for (const hurry of this.#open.keys()) hurry.abort();
    await Promise.allSettled(this.#open.values());
  }
}
