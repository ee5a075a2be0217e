import { type Access, refuseApprover, requireManager } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import { requireOpen } from '../keyring.ts';
import type { LiveTask } from '../live/live-task.ts';
import { never, wakeAt } from '../log/due.ts';
import { deletionRecord } from '../log/task-audit.ts';
import type { PushConfig } from '../log/task-event.ts';
import { isFinished } from '../log/task-state.ts';
import type { TaskSummary } from '../log/task-summary.ts';
import type { TaskUpdate, TaskView } from '../log/task-view.ts';
import { interrupt } from '../work/fail-task.ts';
import { acceptTask } from './accept-task.ts';
import { requireRoom } from './admit.ts';
import { answerInContext } from './answer-in-context.ts';
import { continueTask, refusalOf } from './continue-task.ts';
import { change, type Desk, viewOf, withTask } from './desk.ts';
import { updatesFrom, waitFor } from './follow-task.ts';
import { type ListRequest, listTasks, type TaskDetails, type TaskPage } from './list-tasks.ts';
import { addPush, callerPushes, requireOwnPushes } from './push-configs.ts';
import { screenDecision } from './screen-decision.ts';
import { checkId, checkSendRequest, type SendRequest } from './send-request.ts';
import type { StatusListener } from './status-feed.ts';
import type { Subscription } from './subscription.ts';
import type { ApprovalPage, PendingApproval, Tasks } from './tasks.ts';
import type { FeedListener } from './update-feed.ts';

/** On demand, how long a read works on a task that nobody was running, so that polling alone gets to its end. */
const catchUpMs = 1_000;

function pendingApproval({ id: taskId, agentId, caller, pause, at }: TaskSummary): PendingApproval[] {
  if (pause?.kind !== 'approval') return [];
  const { kind: _kind, handlerId: _handlerId, ...approval } = pause;
  return [{ ...approval, taskId, agentId, caller, requestedAt: at }];
}

/** The task API for one principal and partition. */
export class TaskClient implements Tasks {
  readonly #desk: Desk;
  readonly #access: Access;

  constructor(desk: Desk, access: Access) {
    this.#desk = desk;
    this.#access = access;
  }

  async send(request: SendRequest): Promise<TaskView> {
    const subscription = await this.stream(request);
    subscription.close();
    if (subscription.notice !== undefined) throw new DaemonError('message-refused', subscription.notice);
    return subscription.snapshot;
  }

  async stream(request: SendRequest): Promise<Subscription> {
    const checked = checkSendRequest(request, this.#desk.limits);
    screenDecision(this.#access, checked);
    await this.#desk.gate.require(this.#access, 'send');
    if (checked.taskId !== undefined) return continueTask(this.#desk, this.#access, checked.taskId, checked);
    return (await answerInContext(this.#desk, this.#access, checked)) ?? acceptTask(this.#desk, this.#access, checked);
  }

  get(taskId: string): Promise<TaskView> {
    return this.#withTask(taskId, async (task) => {
      if (this.#desk.onDemand) await this.#desk.takeovers.carryOn(task, catchUpMs);
      await this.#desk.tasks.catchUp(task);
      return viewOf(this.#access, task);
    });
  }

  async list<Detail extends keyof TaskDetails = 'summary'>(
    request: ListRequest<Detail> = {},
  ): Promise<TaskPage<TaskDetails[Detail]>> {
    await this.#desk.gate.require(this.#access);
    return listTasks(this.#desk, this.#access, request);
  }

  cancel(taskId: string): Promise<TaskView> {
    const cancel = async (task: LiveTask): Promise<TaskView> => {
      refuseApprover(this.#access, 'cancel a task');
      // Text that is not stored by the cancel is taken back.
      await this.#desk.tasks.catchUp(task);
      await change(this.#desk, task, (state) => {
        const { status } = state.current;
        if (status === 'canceled') return [];
        if (isFinished(state)) throw new DaemonError('not-cancelable', `The task is already ${status}.`);
        return [interrupt(state, 'canceled', { by: this.#access.principal.subject })];
      });
      if (this.#desk.onDemand) await this.#desk.takeovers.carryOn(task);
      return viewOf(this.#access, task);
    };
    return withTask(this.#desk, this.#access, taskId, cancel, { urgent: true });
  }

  subscribe(taskId: string): Promise<Subscription> {
    return this.#withTask(taskId, (task) => this.#desk.readers.subscribe(this.#access, task));
  }

  watch(taskId: string, options: { signal?: AbortSignal } = {}): AsyncIterable<TaskUpdate> {
    return updatesFrom(() => this.subscribe(taskId), options.signal);
  }

  async wait(taskId: string, options: { signal?: AbortSignal } = {}): Promise<TaskView> {
    return waitFor(await this.subscribe(taskId), options.signal);
  }

  watchAll(listener: FeedListener): () => void {
    return this.#desk.readers.watchAll(this.#access, listener);
  }

  watchStatuses(listener: StatusListener): () => void {
    return this.#desk.readers.watchStatuses(this.#access, listener);
  }

  async approvals(page: Pick<ListRequest, 'after' | 'limit' | 'order'> = {}): Promise<ApprovalPage> {
    const { tasks, next, total } = await this.list({ ...page, awaitingApproval: true });
    return { approvals: tasks.flatMap(pendingApproval), next, total };
  }

  async decide(taskId: string, id: string, decision: { approved: boolean; reason?: string }): Promise<TaskView> {
    const { approved, reason } = decision;
    // In any other shape, the message would be taken for input to the agent.
    const isWellFormed = [taskId, id, reason ?? ''].every((text) => typeof text === 'string');
    if (!isWellFormed || typeof approved !== 'boolean') {
      const message = "A decision needs the task's id, the approval's id, and approved as true or false.";
      throw new DaemonError('invalid-request', message);
    }
    return this.send({
      taskId,
      parts: [{ type: 'data', data: { approval: { id, approved, reason: reason || null } } }],
    });
  }

  whyNotApprove(taskId: string, id: string): Promise<string | undefined> {
    const data = { approval: { id: String(id), approved: true } };
    return this.#withTask(taskId, (task) => refusalOf(this.#desk, this.#access, task, [{ type: 'data', data }]));
  }

  remove(taskId: string): Promise<void> {
    return this.#withTask(taskId, async ({ state }) => {
      requireManager(this.#access, 'delete a task');
      if (!isFinished(state) || wakeAt(state, this.#desk.limits) !== never) {
        throw new DaemonError(
          'invalid-request',
          'The task is still open, or its cancel or webhooks are still due. Cancel it, or wait.',
        );
      }
      await this.#desk.store.tasks.delete(
        this.#access.partition,
        taskId,
        deletionRecord(this.#access, taskId, state.request),
      );
    });
  }

  pushConfigs(taskId: string): Promise<PushConfig[]> {
    return this.#withPushes(taskId, (task) => callerPushes(task.state).map(requireOpen));
  }

  async setPushConfig(taskId: string, config: PushConfig): Promise<void> {
    const desk = this.#desk;
    checkId(config.id, 'id', desk.limits);
    await this.#withPushes(taskId, (task) =>
      change(desk, task, (state) => {
        requireRoom(desk, task);
        return addPush(state, config, desk.limits);
      }),
    );
  }

  deletePushConfig(taskId: string, id: string): Promise<void> {
    return this.#withPushes(taskId, (task) =>
      change(this.#desk, task, (state) =>
        callerPushes(state).some((config) => config.id === id) ? [{ type: 'push-deleted', id }] : [],
      ),
    );
  }

  #withTask<T>(taskId: string, use: (task: LiveTask) => T | Promise<T>): Promise<T> {
    return withTask(this.#desk, this.#access, taskId, use);
  }

  #withPushes<T>(taskId: string, use: (task: LiveTask) => T | Promise<T>): Promise<T> {
    return this.#withTask(taskId, (task) => {
      requireOwnPushes(this.#access, task.state);
      return use(task);
    });
  }
}
