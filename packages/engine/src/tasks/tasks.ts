import type { Json } from '@a2a-gateway/handler';
import type { PushConfig } from '../log/task-event.ts';
import type { TaskUpdate, TaskView } from '../log/task-view.ts';
import type { TaskPosition } from '../store/store.ts';
import type { ListRequest, TaskDetails, TaskPage } from './list-tasks.ts';
import type { SendRequest } from './send-request.ts';
import type { StatusListener } from './status-feed.ts';
import type { Subscription } from './subscription.ts';

/** An approval that waits for someone. Times are epoch milliseconds. */
export interface PendingApproval {
  id: string;
  taskId: string;
  agentId: string;
  caller: string;
  description: string;
  /** Exactly what will happen if it is approved. */
  action: string;
  tool?: string;
  arguments?: Json;
  /** Set when rules asked for it: how many people must approve, and who has so far. */
  approvers?: number;
  approvedBy?: readonly string[];
  requestedAt: number;
  expiresAt: number;
}

export interface ApprovalPage {
  approvals: PendingApproval[];
  /** Pass it as `after` for the next page. */
  next?: TaskPosition;
  total: number;
}

/**
 * One principal's tasks in one partition. Every binding is built on this, so the same rules hold everywhere. A refusal
 * is a `DaemonError`, and a task that the principal may not see is `task-not-found`.
 *
 * @example
 * const tasks = daemon.tasks({ partition: 'a2a#acme', principal });
 * const task = await tasks.send({ agentId: 'buyer', text: 'Order 40 chairs' });
 * const { status, answer } = await tasks.wait(task.id);
 */
export interface Tasks {
  /** Starts a task or, with `taskId`, sends a message to an open one. It resolves once the message is stored. */
  send(request: SendRequest): Promise<TaskView>;
  get(taskId: string): Promise<TaskView>;
  /** The latest status change first. */
  list<Detail extends keyof TaskDetails = 'summary'>(
    request?: ListRequest<Detail>,
  ): Promise<TaskPage<TaskDetails[Detail]>>;
  /** Cancelling again is a success; any other finished task is `not-cancelable`. */
  cancel(taskId: string): Promise<TaskView>;
  /**
   * The task so far, as updates, and then each new one, through pauses to the final status. Leaving the loop never
   * affects the task. If the daemon stops first, it throws `unavailable`.
   */
  watch(taskId: string, options?: { signal?: AbortSignal }): AsyncIterable<TaskUpdate>;
  /** The task at its next pause or its end; at once, if it is there. If the daemon stops first, it throws `unavailable`. */
  wait(taskId: string, options?: { signal?: AbortSignal }): Promise<TaskView>;
  /** The approvals that wait: the latest first, or by deadline. */
  approvals(page?: Pick<ListRequest, 'after' | 'limit' | 'order'>): Promise<ApprovalPage>;
  /** Answers one approval. Any other id, and an approval that was already answered, is refused. */
  decide(taskId: string, approvalId: string, decision: { approved: boolean; reason?: string }): Promise<TaskView>;
  /** Why `decide` would refuse this principal's approval now, or nothing if it would not. It changes nothing. */
  whyNotApprove(taskId: string, approvalId: string): Promise<string | undefined>;
  /** Deletes a finished task that owes the outside world nothing more. It is for operators and admins. */
  remove(taskId: string): Promise<void>;

  /** `send` for a binding: it follows the task from the moment that the message is stored. */
  stream(request: SendRequest): Promise<Subscription>;
  /** `watch` for a binding. A finished task gives a subscription that has already ended. */
  subscribe(taskId: string): Promise<Subscription>;
  /**
   * Reports on every task that changes, on any replica, until the returned function is called. A first message of
   * over 500,000 characters may be cut short in these updates: `get` has all of it.
   */
  watchAll(listener: (taskId: string, update: TaskUpdate) => void): () => void;
  /** A lighter `watchAll`, for status changes. Of several in quick succession on another replica, it may give only the last. */
  watchStatuses(listener: StatusListener): () => void;

  pushConfigs(taskId: string): Promise<PushConfig[]>;
  /** The webhook is sent the task's current status, and each later one. */
  setPushConfig(taskId: string, config: PushConfig): Promise<void>;
  deletePushConfig(taskId: string, id: string): Promise<void>;
}
