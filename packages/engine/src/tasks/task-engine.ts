import { randomUUID } from 'node:crypto';
import { type Access, isManager, refuseApprover } from '../access.ts';
import type { AgentRegistry } from '../agents/agent-registry.ts';
import { DaemonError } from '../daemon-error.ts';
import type { TaskLimits } from '../limits.ts';
import type { LiveTask } from '../live/live-task.ts';
import { LiveTasks } from '../live/live-tasks.ts';
import { noObserver, type TaskObserver } from '../live/task-observer.ts';
import { never, wakeAt } from '../log/due.ts';
import type { Replica } from '../log/plan-commit.ts';
import { storedStatus } from '../log/projection.ts';
import type { PushConfig, TaskStatus } from '../log/task-event.ts';
import { isFinished } from '../log/task-state.ts';
import { type TaskView, toView } from '../log/task-view.ts';
import type { Logger } from '../logger.ts';
import type { Store, TaskPosition } from '../store/store.ts';
import type { TaskTiming } from '../timing.ts';
import type { PushSender } from '../work/assignment.ts';
import { interrupt } from '../work/fail-task.ts';
import { Retention } from '../work/retention.ts';
import { Scheduler } from '../work/scheduler.ts';
import { WaitingLines } from '../work/waiting-lines.ts';
import { decideFollowUp } from './follow-up.ts';
import { planNewTask } from './new-task.ts';
import { type FeedListener, PartitionFeed } from './partition-feed.ts';
import { addPush, callerPushes, requireOwnPushes } from './push-configs.ts';
import { checkAccepted, checkId, checkSendRequest, isStorableId, type SendRequest } from './send-request.ts';
import { Subscription } from './subscription.ts';
import { maySee, redact, visibleTasks } from './task-access.ts';

export interface TaskEngineOptions {
  store: Store;
  agents: AgentRegistry;
  sendPush: PushSender;
  observer?: TaskObserver;
  limits: TaskLimits;
  timing: TaskTiming;
  retentionMs?: number;
  onDemand?: boolean;
  logger: Logger;
}

export interface ListRequest {
  contextId?: string;
  status?: TaskStatus;
  awaitingApproval?: true;
  /** Inclusive. */
  updatedSince?: Date;
  after?: TaskPosition;
  limit: number;
}

export interface TaskPage {
  tasks: TaskView[];
  next?: TaskPosition;
  /** Counts up to `maxCounted`, so that a listing costs the same however many tasks are stored. */
  total: number;
}

export const maxCounted = 10_000;

/** On demand, how long a read works on a task that nobody was running, so that polling alone gets to its end. */
const catchUpMs = 1_000;

function overloaded(limit: string): DaemonError {
  const cause = `This partition has reached its limit of ${limit}.`;
  return new DaemonError('overloaded', `${cause} Try again when some have finished.`);
}

/** Every operation on tasks, for every binding. It knows no HTTP and no SQL, and throws `DaemonError`s. */
export class TaskEngine {
  readonly #options: TaskEngineOptions;
  readonly #tasks: LiveTasks;
  readonly #scheduler: Scheduler;
  readonly #retention: Retention;
  readonly #lines = new WaitingLines();
  readonly #subscriptions = new Set<Subscription>();
  readonly #feeds = new Set<PartitionFeed>();
  /** New tasks on their way to the store, which a shutdown must still start. */
  readonly #accepting = new Set<Promise<unknown>>();
  #draining: Promise<void> | undefined;
  #isDrained = false;

  constructor(options: TaskEngineOptions) {
    const { store, limits, timing, observer = noObserver } = options;
    const replica: Replica = { id: randomUUID(), leaseMs: timing.leaseMs, takesWork: true, limits };
    const services = { ...options, observer, replicaId: replica.id, log: store.log, lines: this.#lines };
    this.#options = options;
    this.#tasks = new LiveTasks({ ...options, observer, replica });
    this.#retention = new Retention({ ...options, tasks: this.#tasks });
    this.#scheduler = new Scheduler({ store, tasks: this.#tasks, replica, services, onDemand: options.onDemand });
  }

  /** Resolves once the message is stored. */
  async send(access: Access, request: SendRequest): Promise<Subscription> {
    checkSendRequest(request, this.#options.limits);
    return request.taskId === undefined
      ? this.#create(access, request)
      : this.#followUp(access, request.taskId, request);
  }

  get(access: Access, taskId: string): Promise<TaskView> {
    return this.#withTask(access, taskId, async (task) => {
      if (this.#options.onDemand) await this.#scheduler.carryOn(task, catchUpMs);
      return this.#view(access, task);
    });
  }

  /** A finished task gives a subscription that has already ended. */
  subscribe(access: Access, taskId: string): Promise<Subscription> {
    return this.#withTask(access, taskId, (task) => this.#subscribe(access, task));
  }

  /** Cancelling again is a success; any other finished task is `not-cancelable`. */
  cancel(access: Access, taskId: string): Promise<TaskView> {
    return this.#withTask(access, taskId, async (task) => {
      refuseApprover(access, 'cancel a task');
      await task.commit((state) => {
        const { status } = state.current;
        if (status === 'canceled') return [];
        if (isFinished(state)) throw new DaemonError('not-cancelable', `The task is already ${status}.`);
        return [interrupt(state, 'canceled', { by: access.principal.subject })];
      });
      if (this.#options.onDemand) await this.#scheduler.carryOn(task);
      return this.#view(access, task);
    });
  }

  /** The latest status change first. */
  async list(access: Access, { after, limit, status, ...filters }: ListRequest): Promise<TaskPage> {
    const { store, limits, logger } = this.#options;
    checkId(filters.contextId, 'contextId', limits);
    checkId(after?.id, 'pageToken', limits);
    const { partition } = access;
    const query = { ...filters, status: status && storedStatus[status], ...visibleTasks(access) };
    const [found, total] = await Promise.all([
      store.log.list(partition, query, { after, limit: limit + 1 }),
      store.log.count(partition, query, maxCounted),
    ]);
    const page = found.slice(0, limit);
    const load = ({ id }: TaskPosition): Promise<TaskView | undefined> =>
      this.#withTask(access, id, (task) => this.#view(access, task)).catch((error: unknown) => {
        if (DaemonError.is(error, 'unavailable')) throw error;
        if (!(error instanceof DaemonError))
          logger.error({ partition, taskId: id, err: error }, 'Left an unreadable task out of a list');
        return undefined;
      });
    const tasks = (await Promise.all(page.map(load))).filter((task) => task !== undefined);
    return { tasks, total, next: found.length > limit ? page.at(-1) : undefined };
  }

  /** Deletes a finished task that owes the outside world nothing more. */
  remove(access: Access, taskId: string): Promise<void> {
    return this.#withTask(access, taskId, async ({ state }) => {
      if (!isManager(access.principal))
        throw new DaemonError('forbidden', 'Only an operator or admin may delete a task.');
      if (!isFinished(state) || wakeAt(state, this.#options.limits) !== never) {
        throw new DaemonError(
          'invalid-request',
          'The task is still open, or its cancel or webhooks are still due. Cancel it, or wait.',
        );
      }
      await this.#options.store.tasks.delete(access.partition, taskId);
    });
  }

  pushConfigs(access: Access, taskId: string): Promise<PushConfig[]> {
    return this.#withPushes(access, taskId, (task) => callerPushes(task.state));
  }

  /** The webhook is sent the task's current status, and each later one. */
  async setPushConfig(access: Access, taskId: string, config: PushConfig): Promise<void> {
    checkId(config.id, 'id', this.#options.limits);
    await this.#withPushes(access, taskId, (task) =>
      task.commit((state) => {
        this.#requireRoom(task);
        return addPush(state, config, this.#options.limits);
      }),
    );
  }

  deletePushConfig(access: Access, taskId: string, id: string): Promise<void> {
    return this.#withPushes(access, taskId, (task) =>
      task.commit((state) =>
        callerPushes(state).some((config) => config.id === id) ? [{ type: 'push-deleted', id }] : [],
      ),
    );
  }

  /** Reports on every task in the partition that the principal may see, until the returned function is called. */
  watchPartition(access: Access, listener: FeedListener): () => void {
    const { store, logger } = this.#options;
    const subscribe = (task: LiveTask): Subscription => this.#subscribe(access, task);
    const feed = new PartitionFeed(access, { tasks: this.#tasks, log: store.log, logger, subscribe }, listener);
    this.#feeds.add(feed);
    return () => {
      this.#feeds.delete(feed);
      feed.close();
    };
  }

  /** Does the background work that is due, until there is none or the deadline passes. */
  async runDueWork(deadline: AbortSignal): Promise<void> {
    await this.#scheduler.runDue(deadline);
    await this.#retention.sweep(deadline);
  }

  /** Leaves nothing running here and ends all subscriptions. Unlike after `drain`, the engine can be used again. */
  async handBack(deadline: AbortSignal): Promise<void> {
    await Promise.allSettled(this.#accepting);
    await this.#scheduler.handBack(deadline);
    for (const open of [...this.#feeds, ...this.#subscriptions]) open.close();
    this.#feeds.clear();
  }

  /** Takes no new tasks, lets runs finish for the grace period, hands over the rest and ends all subscriptions. */
  drain(): Promise<void> {
    this.#draining ??= (async () => {
      await Promise.allSettled(this.#accepting);
      await this.#scheduler.drain(this.#options.timing.shutdownGraceMs);
      await Promise.all([this.#tasks.close(), this.#retention.close()]);
      this.#isDrained = true;
      for (const open of [...this.#feeds, ...this.#subscriptions]) open.close();
    })();
    return this.#draining;
  }

  async #create(access: Access, request: SendRequest): Promise<Subscription> {
    const { agents, limits } = this.#options;
    const { partition } = access;
    refuseApprover(access, 'call an agent');
    const agent = await agents.resolve(access, access.agentId ?? request.agentId);
    checkAccepted(request.message.parts, agent.handler.accepts);

    const { taskId, fingerprint, events } = planNewTask(access, request, agent);
    using hold = this.#tasks.hold({ partition, taskId });
    const { task } = hold;
    const { load } = this.#scheduler;
    const limit = load.limitReached(partition, limits);
    if (limit) {
      await task.sync();
      if (!task.stored) throw overloaded(limit);
    }
    // Counted from now, or a burst would pass the limit before its first task was stored.
    using _share = load.add(task, JSON.stringify(events).length);
    // Storing the intent to start with the acceptance saves a round trip.
    const startsNow = !agent.policy.requireApproval && !this.#lines.has(agent.backend.key);
    if (this.#draining) throw new DaemonError('unavailable', 'The gateway is shutting down. Try again.');
    const accepting = Promise.all([
      this.#tasks.create(task, startsNow ? [...events, { type: 'started' }] : events),
      this.#retention.note(partition),
    ]);
    this.#accepting.add(accepting);
    await accepting.finally(() => this.#accepting.delete(accepting));
    if (task.stored?.request.fingerprint !== fingerprint) {
      throw new DaemonError('task-id-taken', `The task id ${taskId} is taken by another request. Choose a new id.`, {
        field: 'task_id',
      });
    }
    const { push } = request;
    // A retry may bring a webhook that the first attempt lacked.
    if (push && !callerPushes(task.stored).some((config) => config.id === push.id)) {
      await task.commit((state) => addPush(state, push, limits));
    }
    return this.#subscribe(access, task);
  }

  #followUp(access: Access, taskId: string, request: SendRequest): Promise<Subscription> {
    const { agents, limits } = this.#options;
    const { contextId, push } = request;
    return this.#withTask(access, taskId, async (task) => {
      const accepts = agents.handlerNamed(task.state.request.handler)?.accepts ?? [];
      // Nothing reaches the backend of a misconfigured agent, and its approvals can still be denied.
      const agent = await agents.find(access.partition, task.state.request.agentId).catch((error: unknown) => {
        if (DaemonError.is(error, 'agent-misconfigured')) return undefined;
        throw error;
      });
      const sent = { ...request.message, id: request.message.id ?? randomUUID(), sender: access.principal.subject };
      if (push) requireOwnPushes(access, task.state);
      let notice: string | undefined;
      await task.commit((state) => {
        const outcome = decideFollowUp(state, {
          access,
          message: { ...sent, at: Date.now() },
          contextId,
          accepts,
          agent,
          limits,
        });
        notice = outcome.notice;
        // An approval is never refused for room, since it lets a task finish.
        if (outcome.events.length > 0 && state.current.pause?.kind !== 'approval') this.#requireRoom(task);
        return push && outcome.events.length > 0
          ? [...outcome.events, ...addPush(state, push, limits)]
          : outcome.events;
      });
      return this.#subscribe(access, task, notice);
    });
  }

  #requireRoom(task: LiveTask): void {
    const { limits } = this.#options;
    if (task.length >= limits.taskLength) {
      const cause = `The task has reached its limit of ${limits.taskLength} characters.`;
      throw new DaemonError('message-refused', `${cause} Send a new task, with only the contextId.`);
    }
    const limit = this.#scheduler.load.lengthReached(task.ref.partition, limits);
    if (limit) throw overloaded(limit);
  }

  #withPushes<T>(access: Access, taskId: string, use: (task: LiveTask) => T | Promise<T>): Promise<T> {
    return this.#withTask(access, taskId, (task) => {
      requireOwnPushes(access, task.state);
      return use(task);
    });
  }

  /** A task that the principal may not see looks absent. */
  async #withTask<T>(access: Access, taskId: string, use: (task: LiveTask) => T | Promise<T>): Promise<T> {
    if (!isStorableId(taskId, this.#options.limits)) throw new DaemonError('task-not-found', 'The task was not found.');
    using hold = this.#tasks.hold({ partition: access.partition, taskId });
    const { task } = hold;
    await task.sync();
    if (!task.stored || !maySee(access, task.stored))
      throw new DaemonError('task-not-found', `Task ${taskId} was not found.`);
    return await use(task);
  }

  #view(access: Access, task: LiveTask): TaskView {
    return redact(access, toView(task.ref, task.state));
  }

  #subscribe(access: Access, task: LiveTask, notice?: string): Subscription {
    const subscription = new Subscription(access, this.#tasks.hold(task.ref), this.#subscriptions, notice);
    if (this.#isDrained) subscription.close();
    return subscription;
  }
}
