import type { TaskEvent } from '../log/task-event.ts';
import { finishHookId } from '../log/task-event.ts';
import { isFinished, type TaskState } from '../log/task-state.ts';
import { interrupt } from './fail-task.ts';

/** How many suspects may share a replica, by the crashes in a row that they were present at. The last stands for more. */
const company = [Infinity, Infinity, Infinity, 64, 8, 1];
/** By then a task has been the only suspect at two crashes. */
const fatalCrashes = company.length + 1;

function companyFor(crashes: number): number {
  return company[Math.min(crashes, company.length - 1)] ?? 1;
}

/** Ends what a task has left to do, once it has been shown to kill its owners. */
export function sentence(state: TaskState, crashes: number): TaskEvent[] {
  if (crashes < fatalCrashes) return [];
  const reason = `The gateway crashed ${crashes} times in a row while working on this task, so it gave the task up.`;
  if (!isFinished(state)) return [interrupt(state, 'failed', { reason })];
  return [
    ...(state.dueStop ? [{ type: 'stop-tried', problem: reason } as const] : []),
    ...(state.dueHook ? [{ type: 'push-tried', id: finishHookId, change: 0 } as const] : []),
    ...state.pushes.map(({ config }) => ({ type: 'push-deleted', id: config.id }) as const),
  ];
}

/** Finds the task that kills its replicas among those that were merely there, by running ever fewer of them together. */
export class Trials {
  readonly #open = new Set<{ company: number }>();

  /** Gives nothing while other suspects are in the way. Dispose the result when the task is cleared or gone. */
  admit(crashes: number): Disposable | undefined {
    const trial = { company: companyFor(crashes) };
    if (trial.company < Infinity) {
      if ([trial, ...this.#open].some(({ company }) => this.#open.size >= company)) return undefined;
      this.#open.add(trial);
    }
    return { [Symbol.dispose]: () => this.#open.delete(trial) };
  }
}
