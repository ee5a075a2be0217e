const atOnce = 2;
/** A backend that is slow to answer delays the next start by no more than this. */
const maxTurnMs = 250;

/**
 * After a database outage, all the sends that callers were retrying arrive together. Started together, every one would
 * be without its run's id at the same moment, and one crash would fail them all. So for a while they take turns.
 */
export class StartPace {
  /** In epoch milliseconds. */
  slowUntil = 0;
  readonly #waiting: (() => void)[] = [];
  #underWay = 0;

  get isSlow(): boolean {
    return Date.now() < this.slowUntil;
  }

  /** Waits for a turn to start a run. Dispose the result when the backend has answered. */
  async enter(): Promise<Disposable> {
    await new Promise<void>((resolve) => {
      this.#waiting.push(resolve);
      this.#admit();
    });
    const turn = new DisposableStack();
    const timer = setTimeout(() => turn.dispose(), maxTurnMs).unref();
    turn.defer(() => {
      clearTimeout(timer);
      this.#underWay--;
      this.#admit();
    });
    return turn;
  }

  #admit(): void {
    const admitted = this.#waiting.splice(0, this.isSlow ? Math.max(0, atOnce - this.#underWay) : Infinity);
    this.#underWay += admitted.length;
    for (const resolve of admitted) resolve();
  }
}
