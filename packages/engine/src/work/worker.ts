import { HandlerError } from '@a2a-gateway/handler';
import type { Attendant, LiveTask } from '../live/live-task.ts';
import { type Duty, dueAt, duties, never } from '../log/due.ts';
import { isFinished, type TaskState } from '../log/task-state.ts';
import { Assignment, type WorkServices } from './assignment.ts';
import { callHook } from './call-hook.ts';
import { deliverReply } from './deliver-reply.ts';
import { sendPushes } from './send-pushes.ts';
import { cancelRun, stopRun } from './stop-run.ts';
import { TurnRunner } from './turn-runner.ts';
import { watchClock } from './watch-clock.ts';

/** A reply can change the checkpoint that resuming and stopping use, and a run can still learn its id. */
const waitsFor: Partial<Record<Duty, Duty[]>> = { run: ['reply'], stop: ['reply', 'run'] };
const maxTimerMs = 2 ** 31 - 1;
/** How long a task that has ended waits for a reply on its way, which may bring the id of a run to stop. */
const replyGraceMs = 3_000;

interface Replying {
  waiting: AbortController;
  graceTimer?: NodeJS.Timeout;
}

/** Does whatever an owned task's state calls for, until the task is released or taken over. */
export class Worker implements Attendant {
  readonly #assignment: Assignment;
  readonly #runner: TurnRunner;
  readonly #onEnd: () => void;
  readonly #active = new Set<Duty>();
  #timer: NodeJS.Timeout | undefined;
  #timerAt = never;
  #replying: Replying | undefined;

  constructor(task: LiveTask, services: WorkServices, onEnd: () => void) {
    this.#assignment = new Assignment(task, services);
    this.#runner = new TurnRunner(this.#assignment);
    this.#onEnd = onEnd;
    task.attendant = this;
  }

  /** Whether handing the task over now would cut nothing short, or else waiting could not help. */
  get isBetweenSteps(): boolean {
    const state = this.#assignment.task.stored as TaskState;
    const onlyRuns = this.#active.size === 1 && this.#active.has('run') && !isFinished(state);
    return onlyRuns && (state.current.pause !== undefined || this.#runner.canMove);
  }

  /** Whether another replica could not carry on with the run as well as this one. */
  get wouldLoseByMoving(): boolean {
    return this.#active.has('reply') || this.#runner.wouldLoseByMoving;
  }

  /** Looks at the stored state and starts each duty that is due. */
  review(): void {
    const { task, services, signal } = this.#assignment;
    if (signal.aborted) return;
    const state = task.stored as TaskState;
    if (state.owner !== services.replicaId) {
      this.end();
      return;
    }
    if (!this.#active.has('reply') && services.gate.holdsBack(task.ref.partition, state)) {
      void this.handOver();
      return;
    }
    if (isFinished(state)) this.#windDown();

    const now = Date.now();
    let nextAt = never;
    for (const duty of duties) {
      if (this.#active.has(duty) || waitsFor[duty]?.some((other) => this.#active.has(other))) continue;
      const at = dueAt(duty, state, services.limits);
      if (at <= now) void this.#perform(duty, () => this.#do(duty));
      else nextAt = Math.min(nextAt, at);
    }
    // Another replica's entry can leave an owner with nothing to do.
    if (this.#active.size === 0) void this.#perform('clock', () => this.#letGo(task.seq));
    else this.#reviewAt(nextAt);
  }

  /** Stops at once and leaves the task due, for any replica to take. */
  async handOver(): Promise<void> {
    const { task, services } = this.#assignment;
    this.#interrupt();
    try {
      await task.commit((state) => {
        if (state.owner !== services.replicaId) return [];
        // Only this process knows that the backend was never called. The next owner could only fail the task.
        const isUnstarted = task.hasIntent('started') && !isFinished(state);
        return isUnstarted ? [{ type: 'requeued' }, { type: 'released' }] : [{ type: 'released' }];
      });
    } catch (error) {
      services.logger.warn({ ...task.ref, err: error }, 'Could not hand a task over; its lease will expire');
    }
    this.end();
  }

  end(): void {
    this.#interrupt();
    const { task } = this.#assignment;
    if (task.attendant !== this) return;
    task.attendant = undefined;
    task.discardDraft();
    this.#onEnd();
  }

  abandon(lost?: TaskState): void {
    const { task, services } = this.#assignment;
    this.end();
    if (!lost || (isFinished(lost) && !lost.dueStop)) return;
    // No log is left to keep this due, so it is tried once.
    cancelRun(new Assignment(task, services), lost).catch((err: unknown) =>
      services.logger.warn({ ...task.ref, err }, 'Could not stop the run of a task that the database lost'),
    );
  }

  #windDown(): void {
    this.#runner.windDown();
    const replying = this.#replying;
    if (!replying) return;
    replying.graceTimer ??= setTimeout(
      () => replying.waiting.abort(new HandlerError('The task has ended.')),
      replyGraceMs,
    );
  }

  async #reply(): Promise<void> {
    const replying: Replying = { waiting: new AbortController() };
    this.#replying = replying;
    try {
      await deliverReply(this.#assignment, AbortSignal.any([this.#assignment.signal, replying.waiting.signal]));
    } finally {
      clearTimeout(replying.graceTimer);
      this.#replying = undefined;
    }
  }

  #interrupt(): void {
    clearTimeout(this.#timer);
    this.#assignment.end();
    this.#runner.stop();
  }

  #letGo(seq: number): Promise<void> {
    return this.#assignment.commit(() => (this.#assignment.task.seq === seq ? [{ type: 'released' }] : []));
  }

  #reviewAt(at: number): void {
    if (at >= this.#timerAt) return;
    clearTimeout(this.#timer);
    this.#timerAt = at;
    this.#timer = setTimeout(
      () => {
        this.#timerAt = never;
        this.review();
      },
      Math.min(at - Date.now(), maxTimerMs),
    );
  }

  #do(duty: Duty): Promise<void> {
    switch (duty) {
      case 'run':
        return this.#runner.run();
      case 'reply':
        return this.#reply();
      case 'clock':
        return watchClock(this.#assignment);
      case 'stop':
        return stopRun(this.#assignment);
      case 'push':
        return sendPushes(this.#assignment);
      case 'hook':
        return callHook(this.#assignment);
    }
  }

  async #perform(duty: Duty, work: () => Promise<void>): Promise<void> {
    const { task, services, signal } = this.#assignment;
    this.#active.add(duty);
    try {
      await work();
    } catch (error) {
      if (signal.aborted) return;
      // Giving up lets the lease expire, and the task is then tried afresh from its log.
      services.logger.error({ ...task.ref, duty, err: error }, 'Gave up working on a task');
      this.end();
    }
    this.#active.delete(duty);
    this.review();
  }
}
