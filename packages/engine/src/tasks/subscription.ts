import type { Access } from '../access.ts';
import type { Listener } from '../live/audience.ts';
import type { Hold } from '../live/live-tasks.ts';
import { isFinal } from '../log/task-state.ts';
import { type TaskUpdate, type TaskView, toView } from '../log/task-view.ts';
import { redact, redactUpdate } from './task-access.ts';

/** A snapshot of a task and all that happens after it. Close it when done; that never affects the task. */
export class Subscription {
  readonly snapshot: TaskView;
  /** Why the message that was just sent left the task as it was. */
  readonly notice: string | undefined;
  readonly #access: Access;
  readonly #hold: Hold;
  readonly #open: Set<Subscription>;
  readonly #seat: Listener = { receive: (update) => this.#receive(update), close: () => this.close() };
  #missed: TaskUpdate[] = [];
  #listener: { onUpdate(update: TaskUpdate): void; onEnd(): void } | undefined;

  /** `open` is the engine's set of subscriptions, which this one is in until it closes. */
  constructor(access: Access, hold: Hold, open: Set<Subscription>, notice?: string) {
    this.#access = access;
    this.#hold = hold;
    this.#open = open;
    this.notice = notice;
    this.snapshot = this.current();
    open.add(this);
    hold.task.audience.add(this.#seat);
    if (isFinal(this.snapshot.status)) this.close();
  }

  /** The task as it is now. */
  current(): TaskView {
    const { task } = this.#hold;
    return redact(this.#access, toView(task.ref, task.state));
  }

  /** `onEnd` comes once: after the final status, on `close`, or when the daemon shuts down. */
  listen(onUpdate: (update: TaskUpdate) => void, onEnd: () => void): void {
    for (const update of this.#missed.splice(0)) onUpdate(update);
    if (this.#open.has(this)) this.#listener = { onUpdate, onEnd };
    else onEnd();
  }

  /** Waits until the task ends or needs input, then closes. Closing it sooner gives the task as it is. */
  settled(): Promise<TaskView> {
    return new Promise((resolve) => {
      if (this.snapshot.status === 'input-required') this.close();
      this.listen(
        (update) => {
          if (update.type === 'status' && update.task.status === 'input-required') this.close();
        },
        () => resolve(this.current()),
      );
    });
  }

  close(): void {
    if (!this.#open.delete(this)) return;
    this.#hold.task.audience.delete(this.#seat);
    this.#hold[Symbol.dispose]();
    const listener = this.#listener;
    // V8 keeps a deleted member of a long-lived set until its next full collection. It need not keep the response too.
    this.#listener = undefined;
    listener?.onEnd();
  }

  #receive(received: TaskUpdate): void {
    const update = redactUpdate(this.#access, received);
    if (!update) return;
    try {
      if (this.#listener) this.#listener.onUpdate(update);
      else this.#missed.push(update);
    } finally {
      if (update.type === 'status' && isFinal(update.task.status)) this.close();
    }
  }
}
