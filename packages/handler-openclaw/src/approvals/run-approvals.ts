import type { AgentEvent } from '@a2a-gateway/handler';
import { type ExecApproval, pauseOf } from './exec-approval.ts';
import type { OperatorConnection } from './operator-connection.ts';

/** Picks one run's approvals out of a shared connection, and shows them one at a time. */
export class RunApprovals {
  readonly #connection: OperatorConnection;
  #runId: string | undefined;
  #finished = false;
  #open: { id: string; answered: boolean } | undefined;
  #deliveries: Promise<unknown> | undefined;
  #onChange = (): void => {};
  readonly #listener = (): void => this.#onChange();

  constructor(connection: OperatorConnection) {
    this.#connection = connection.on('change', this.#listener);
  }

  get paused(): boolean {
    return this.#open !== undefined;
  }

  /** An approval's `runId` is the id of the response. */
  follow(runId: string): void {
    this.#runId = runId;
  }

  /** The run has ended, so its approvals have too. */
  finish(): void {
    this.#finished = true;
  }

  /** Passes on a stream's batches, and an empty one whenever `takeEvents` may have something new. */
  async *interrupt<Item>(batches: AsyncIterable<Item[]>): AsyncGenerator<Item[]> {
    const iterator = batches[Symbol.asyncIterator]();
    let changed = false;
    let wake = (): void => {};
    this.#onChange = () => {
      changed = true;
      wake();
    };
    let next: Promise<IteratorResult<Item[]>> | undefined;
    for (;;) {
      if (changed) {
        changed = false;
        yield [];
        continue;
      }
      next ??= iterator.next();
      const change = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const result = await Promise.race([next, change]);
      if (!result) continue;
      if (result.done) return;
      next = undefined;
      yield result.value;
    }
  }

  /** The events that bring the task's pause in line with OpenClaw's approvals. */
  takeEvents(): AgentEvent[] {
    const { pending } = this.#connection;
    if (this.#open && !this.#finished && pending.has(this.#open.id)) return [];
    const events: AgentEvent[] = [];
    if (this.#open && !this.#open.answered) events.push({ type: 'pause-lapsed', pauseId: this.#open.id });
    this.#open = undefined;
    const [next] = this.#waiting();
    if (!next) return events;
    this.#open = { id: next.id, answered: false };
    return [...events, { type: 'pause', pause: pauseOf(next), keepOpen: true }];
  }

  /** For a run that cannot pause, and would otherwise wait for as long as the approval lasts. */
  async denyAll(): Promise<void> {
    for (const { id } of this.#waiting()) await this.#connection.resolve(id, false);
  }

  /** Decides the open pause, and no other. Resolves to whether OpenClaw took the decision. */
  async answer(id: string, approved: boolean): Promise<boolean> {
    if (this.#open?.id !== id || this.#open.answered) return false;
    this.#open.answered = true;
    const delivery = this.#connection.resolve(id, approved);
    this.#deliveries = Promise.allSettled([this.#deliveries, delivery]);
    return delivery;
  }

  /** Resolves once the connection is no longer needed: a run may end before its last decision is confirmed. */
  async close(): Promise<void> {
    this.#connection.off('change', this.#listener);
    await this.#deliveries;
  }

  #waiting(): ExecApproval[] {
    if (this.#finished || this.#runId === undefined) return [];
    return [...this.#connection.pending.values()].filter(({ request }) => request.runId === this.#runId);
  }
}
