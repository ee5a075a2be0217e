import { type AgentEvent, type AgentHandler, HandlerError } from '@a2a-gateway/handler';
import type { TaskEvent } from '../log/task-event.ts';
import { awaitsReply, isFinished, type TaskState } from '../log/task-state.ts';
import { smallTaskLength } from '../memory.ts';
import { type Assignment, assignmentEnded } from './assignment.ts';
import { failTask } from './fail-task.ts';
import { findCheckpoint } from './find-checkpoint.ts';
import { linesOf, Placement, startOn } from './placement.ts';
import { type PreparedTurn, prepareTurn } from './prepare-turn.ts';
import { StreamReader } from './stream-reader.ts';

/** How long a canceled task's stream is read in the hope of the run's id. A plain chat often has none. */
const checkpointWaitMs = { task: 30_000, chat: 1_000 };

/** If the reply has gone out meanwhile, this stores nothing: the run stays due, and is rejoined after the reply. */
function park(state: TaskState): TaskEvent[] {
  return state.run.phase === 'started' && awaitsReply(state) ? [{ type: 'parked' }] : [];
}

function endTurn(state: TaskState): TaskEvent[] {
  if (state.run.phase !== 'started' || awaitsReply(state)) return park(state);
  if (state.waitingMessages.length > 0) return [{ type: 'next-turn' }];
  return [{ type: 'finished', status: 'completed', at: Date.now() }];
}

/** Starts the task's turn, or picks up one that was started elsewhere, and follows it to a pause or its end. */
export class TurnRunner {
  readonly #assignment: Assignment;
  #stop: (() => void) | undefined;
  #reader: StreamReader | undefined;
  #stopTimer: NodeJS.Timeout | undefined;
  #placement: Placement | undefined;
  #isRecovering = false;
  /** The handler whose stream is being read. */
  #handler: AgentHandler | undefined;

  constructor(assignment: Assignment) {
    this.#assignment = assignment;
  }

  get #isInLine(): boolean {
    return this.#placement?.isWaiting === true;
  }

  /** Whether another process could go on from here: the turn waits for the backend, or its run can be rejoined. */
  get canMove(): boolean {
    const hasCheckpoint = this.#assignment.task.stored?.run.checkpoint !== undefined;
    return this.#isInLine || (this.#handler?.resume !== undefined && hasCheckpoint);
  }

  get wouldLoseByMoving(): boolean {
    if (!this.#handler || this.#isInLine) return false;
    return !this.canMove || this.#handler.resumesFully?.(this.#assignment.task.state.run.checkpoint?.value) === false;
  }

  run(): Promise<void> {
    const { task, services } = this.#assignment;
    return services.observer.run(task, (traceparent) => this.#run(traceparent));
  }

  async #run(traceparent: string | undefined): Promise<void> {
    const following = new AbortController();
    const stopped = new Promise<void>((resolve) => {
      this.#stop = () => {
        following.abort(assignmentEnded);
        resolve();
      };
    });
    try {
      // The race means that a handler which ignores its signal cannot hold the task.
      await Promise.race([this.#runTurn(following.signal, traceparent), stopped]);
    } catch (error) {
      if (!following.signal.aborted) await failTask(this.#assignment, error);
    } finally {
      this.stop();
    }
  }

  /** Stops following. The backend's run goes on. */
  stop(): void {
    clearTimeout(this.#stopTimer);
    this.#stop?.();
    this.#stop = this.#reader = this.#stopTimer = this.#handler = undefined;
  }

  /** Stops following a task that has ended, once there is nothing more to learn from its stream. */
  windDown(): void {
    if (!this.#isRecovering && !this.#reader?.awaitsCheckpoint) this.stop();
    else this.#stopTimer ??= setTimeout(this.#giveUpOnId, checkpointWaitMs[this.#assignment.task.state.request.mode]);
  }

  readonly #giveUpOnId = (): void => {
    this.#assignment.missedRunId ||= !this.#reader?.hasBegun;
    this.stop();
  };

  async #runTurn(signal: AbortSignal, traceparent: string | undefined): Promise<void> {
    const { task, services } = this.#assignment;
    // Read before any wait, during which a reply could set out and leave no sign of the pause.
    const wasPaused = awaitsReply(task.state);
    // A later turn has the first message in its history, and recovering a run may send it again.
    if (!task.state.run.checkpoint && task.length > smallTaskLength) {
      using _room = await this.#assignment.persist(() => services.tasks.needInput(task));
    }
    if (task.hasIntent('started') || task.state.run.phase === 'queued') await this.#start(signal, traceparent);
    else await this.#resume(await prepareTurn(this.#assignment, { signal, traceparent }), wasPaused);
  }

  async #start(signal: AbortSignal, traceparent: string | undefined): Promise<void> {
    const { task, services } = this.#assignment;
    const placement = new Placement(this.#assignment, signal);
    this.#placement = placement;
    while (!signal.aborted && !isFinished(task.state)) {
      using paced = services.pace.isSlow && !task.hasIntent('started') ? await services.pace.enter() : undefined;
      if (signal.aborted) return;
      const agent = await placement.next();
      const prepared = await prepareTurn(this.#assignment, { agent, signal, traceparent });
      if (!task.hasIntent('started'))
        await this.#assignment.commitIfOpen(({ run }) => (run.phase === 'queued' ? [startOn(agent)] : []));
      if (signal.aborted || isFinished(task.state) || !task.takeIntent('started')) return;
      try {
        return await this.#follow(prepared, agent.handler.askModel(prepared.turn), paced);
      } catch (error) {
        if (!HandlerError.is(error) || !(error.code === 'busy' || error.notStarted) || this.#reader?.hasBegun)
          throw error;
        this.#reader = this.#handler = undefined;
        placement.refused(agent, error);
        await placement.requeue();
      }
    }
  }

  async #resume(prepared: PreparedTurn, wasPaused: boolean): Promise<void> {
    const { task } = this.#assignment;
    const { handler } = prepared.agent;
    if (prepared.turn.signal.aborted) return;
    if (!handler.resume) {
      throw new HandlerError(
        `The gateway lost its connection to this run, and the ${handler.name} handler cannot rejoin one. Send the request again.`,
      );
    }
    this.#isRecovering = true;
    const checkpoint = await findCheckpoint(this.#assignment, prepared).finally(() => {
      this.#isRecovering = false;
    });
    if (!checkpoint || prepared.turn.signal.aborted || isFinished(task.state)) return;
    if (wasPaused) return this.#assignment.commitIfOpen(park);
    if (task.state.run.text !== checkpoint.text) task.stage({ type: 'replace-text', text: checkpoint.text });
    if (handler.readsInputOnce) this.#assignment.services.tasks.spendInput(task);
    await this.#follow(prepared, handler.resume(prepared.turn, checkpoint.value));
  }

  async #follow(
    { agent, turn }: PreparedTurn,
    events: AsyncIterable<AgentEvent<unknown>>,
    paced?: Disposable,
  ): Promise<void> {
    const { task, services } = this.#assignment;
    const { partition } = task.ref;
    using slot = new DisposableStack();
    using reader = new StreamReader(this.#assignment, agent, () => {
      paced?.[Symbol.dispose]();
      slot.use(services.lines.occupy(linesOf(agent), partition));
      services.health.note(partition, agent, true);
      if (agent.handler.readsInputOnce) services.tasks.spendInput(task);
    });
    this.#reader = reader;
    this.#handler = agent.handler;
    const hasEnded = await reader.read(events, turn.signal);
    if (hasEnded && !turn.signal.aborted) await this.#assignment.commitIfOpen(awaitsReply(task.state) ? park : endTurn);
  }
}
