import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentRegistry } from '../agents/agent-registry.ts';
import { DaemonError } from '../daemon-error.ts';
import type { Hooks } from '../hooks.ts';
import type { TaskLimits } from '../limits.ts';
import type { LiveTask } from '../live/live-task.ts';
import type { LiveTasks } from '../live/live-tasks.ts';
import type { TaskObserver } from '../live/task-observer.ts';
import type { PushConfig, TaskEvent } from '../log/task-event.ts';
import { type Decision, isFinished, lacksRunId, type TaskState } from '../log/task-state.ts';
import type { TaskView } from '../log/task-view.ts';
import type { Logger } from '../logger.ts';
import type { Memory } from '../memory.ts';
import type { TaskLogStore, TaskRef } from '../store/store.ts';
import type { TenantGate } from '../tenants/tenant-gate.ts';
import type { Timing } from '../timing.ts';
import type { AnswerRoom } from './answer-room.ts';
import type { BackendHealth } from './backend-health.ts';
import type { StartPace } from './start-pace.ts';
import type { WaitingLines } from './waiting-lines.ts';

/**
 * Sends one status change, shown as the task's current status, and rejects unless the receiver took it. The notice's
 * `id` is the same for each attempt. With a `decision`, the partition's webhook is to be told of that instead.
 */
export type PushSender = (
  config: PushConfig,
  task: TaskView,
  signal: AbortSignal,
  notice: { id: string; decision?: Decision },
) => Promise<void>;

/** What the duties need from the rest of the daemon. */
export interface WorkServices {
  replicaId: string;
  log: TaskLogStore;
  tasks: Pick<LiveTasks, 'spendInput' | 'needInput'>;
  answers: AnswerRoom;
  agents: AgentRegistry;
  gate: TenantGate;
  lines: WaitingLines;
  pace: StartPace;
  health: BackendHealth;
  sendPush: PushSender;
  /** Cancels the tasks of this partition that a task delegated to. */
  cancelChildren(ref: TaskRef, parent: TaskState): Promise<void>;
  observer: TaskObserver;
  memory: Memory;
  limits: TaskLimits;
  timing: Timing;
  hooks: Hooks;
  logger: Logger;
}

const outageRetryMs = 250;

/** One period of owning a task. Nothing is written through it once that period is over. */
export class Assignment {
  readonly task: LiveTask;
  readonly services: WorkServices;
  /** Whether the backend may have a run whose id never reached this process. */
  missedRunId: boolean;
  readonly #ended = new AbortController();

  constructor(task: LiveTask, services: WorkServices) {
    this.task = task;
    this.services = services;
    this.missedRunId = task.stored !== undefined && lacksRunId(task.stored) && !task.hasIntent('started');
  }

  get signal(): AbortSignal {
    return this.#ended.signal;
  }

  end(): void {
    // A reason of our own spares the cost of a DOMException and its stack for every task.
    this.#ended.abort(assignmentEnded);
  }

  /** Outlasts a database outage by trying again. */
  async persist<T>(step: () => Promise<T>): Promise<T> {
    for (;;) {
      this.signal.throwIfAborted();
      try {
        return await step();
      } catch (error) {
        if (!DaemonError.is(error, 'unavailable')) throw error;
        await sleep(outageRetryMs, undefined, { signal: this.signal });
      }
    }
  }

  /** `decide` may run again after its events were stored, so it must check that they are still called for. */
  commit(decide: (state: TaskState) => TaskEvent[]): Promise<void> {
    const owns = (state: TaskState): boolean => !this.signal.aborted && state.owner === this.services.replicaId;
    return this.persist(() => this.task.commit((state) => (owns(state) ? decide(state) : [])));
  }

  /** Like `commit`, for events that only an unfinished task takes. */
  commitIfOpen(decide: (state: TaskState) => TaskEvent[]): Promise<void> {
    return this.commit((state) => (isFinished(state) ? [] : decide(state)));
  }
}

export const assignmentEnded = Object.freeze(new DOMException('The gateway stopped following this run.', 'AbortError'));
