import type { Access } from '../access.ts';
import type { Listener } from '../live/audience.ts';
import type { Hold } from '../live/live-tasks.ts';
import { isFinal } from '../log/task-state.ts';
import { type TaskUpdate, type TaskView, toView } from '../log/task-view.ts';
import { type FanOut, fewReaders } from './fan-out.ts';
import { redact, redactUpdate } from './task-access.ts';

/** What an engine's subscriptions share. */
export interface SubscriptionHost {
  /** Each is in it until it closes. */
  open: Set<Subscription>;
  fanOut: FanOut;
  onListenerError(error: unknown): void;
}

/** A reader that is this many updates behind is told at once, which bounds what waits for it. */
const maxWaiting = 1_000;

/** A snapshot of a task and all that happens after it. Close it when done; that never affects the task. */
export class Subscription {
  readonly snapshot: TaskView;
  /** Why the message that was just sent left the task as it was. */
  readonly notice: string | undefined;
  readonly #access: Access;
  readonly #hold: Hold;
  readonly #host: SubscriptionHost;
  readonly #seat: Listener = { receive: (update) => this.#receive(update), close: () => this.end() };
  /** Updates that the listener has yet to get. */
  #waiting: TaskUpdate[] = [];
  #listener: { onUpdate(update: TaskUpdate): void; onEnd(): void } | undefined;
  #delivery: (() => void) | undefined;
  #isSettling = false;

  constructor(access: Access, hold: Hold, host: SubscriptionHost, notice?: string) {
    this.#access = access;
    this.#hold = hold;
    this.#host = host;
    this.notice = notice;
    this.snapshot = this.current();
    host.open.add(this);
    hold.task.audience.add(this.#seat);
    if (isFinal(this.snapshot.status)) this.close();
  }

  /** @internal */
  get access(): Access {
    return this.#access;
  }

  /** The task as it is now. */
  current(): TaskView {
    const { task } = this.#hold;
    return redact(this.#access, toView(task.ref, task.state));
  }

  /** `onEnd` comes once: after the final status, on `close`, or when the daemon shuts down. */
  listen(onUpdate: (update: TaskUpdate) => void, onEnd: () => void): void {
    for (const update of this.#waiting.splice(0)) onUpdate(update);
    if (this.#host.open.has(this)) this.#listener = { onUpdate, onEnd };
    else onEnd();
  }

  /** Waits until the task ends or needs input, then closes. Closing it sooner gives the task as it is. */
  settled(): Promise<TaskView> {
    this.#isSettling = true;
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

  /** Closes once the listener has had every update so far. @internal */
  end(): void {
    this.#deliverWaiting();
    this.close();
  }

  close(): void {
    if (!this.#host.open.delete(this)) return;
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
    const { audience, ref } = this.#hold.task;
    // Settling costs nothing, and must give the task as it was when it paused.
    const isCheap = audience.size <= fewReaders || this.#isSettling;
    if (this.#listener && isCheap && this.#waiting.length === 0) return void this.#deliver(update);
    const last = this.#waiting.at(-1);
    if (this.#listener && update.type === 'text' && last?.type === 'text')
      this.#waiting[this.#waiting.length - 1] = { type: 'text', text: last.text + update.text };
    else this.#waiting.push(update);

    if (!this.#listener) this.#closeAfter(update);
    else if (this.#waiting.length >= maxWaiting) this.#deliverWaiting();
    else {
      this.#delivery ??= () => this.#deliverWaiting();
      this.#host.fanOut.add(ref.partition, this.#delivery);
    }
  }

  #deliverWaiting(): void {
    if (this.#listener) for (const update of this.#waiting.splice(0)) this.#deliver(update);
  }

  #deliver(update: TaskUpdate): void {
    try {
      this.#listener?.onUpdate(update);
    } catch (error) {
      this.#host.onListenerError(error);
    }
    this.#closeAfter(update);
  }

  #closeAfter(update: TaskUpdate): void {
    if (update.type !== 'status' || !isFinal(update.task.status)) return;
    try {
      this.close();
    } catch (error) {
      this.#host.onListenerError(error);
    }
  }
}
