import type { TaskUpdate } from '../log/task-view.ts';

export interface Listener {
  receive(update: TaskUpdate): void;
  /** This replica can tell no more of the task. */
  close(): void;
}

/** Those who follow one task here. One that throws harms no other. */
export class Audience extends Set<Listener> {
  readonly #onError: (error: unknown) => void;

  constructor(onError: (error: unknown) => void) {
    super();
    this.#onError = onError;
  }

  show(update: TaskUpdate): void {
    for (const listener of this) {
      try {
        listener.receive(update);
      } catch (error) {
        this.#onError(error);
      }
    }
  }

  showAll(updates: readonly TaskUpdate[]): void {
    for (const update of updates) this.show(update);
  }

  end(): void {
    for (const listener of this) listener.close();
  }
}
