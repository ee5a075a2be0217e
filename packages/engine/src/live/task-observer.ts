import type { PushConfig } from '../log/task-event.ts';
import type { TaskState } from '../log/task-state.ts';
import type { TaskRef } from '../store/store.ts';

/** Told what this replica does, for metrics and traces. It is never called per token, and must not throw. */
export interface TaskObserver {
  /** This replica stored an entry, so no other reports it. */
  committed(before: TaskState | undefined, after: TaskState): void;
  /** Wraps the following of one turn, up to its end or to a pause that closes its stream. */
  run(task: { ref: TaskRef; state: TaskState }, follow: (traceparent?: string) => Promise<void>): Promise<void>;
  firstText(state: TaskState): void;
  /** Another replica's lease had expired. */
  tookOver(): void;
  pushed(config: PushConfig, outcome: 'delivered' | 'failed' | 'abandoned'): void;
}

export const noObserver: TaskObserver = {
  committed() {},
  run: (task, follow) => follow(task.state.request.traceparent),
  firstText() {},
  tookOver() {},
  pushed() {},
};
