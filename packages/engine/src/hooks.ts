import type { Json, Part } from '@a2a-gateway/handler';
import type { Principal } from './access.ts';
import type { TaskView } from './log/task-view.ts';

/** A message that is about to be stored. Its `parts`, `metadata` and `contextId` are unverified. */
export interface Admission {
  partition: string;
  principal: Principal;
  agentId: string;
  /** Set when the message is for a task that is already open. */
  taskId?: string;
  contextId?: string;
  parts: readonly Part[];
  metadata: Readonly<Record<string, Json>>;
}

/** The host's part in each task's life, on every protocol. Give every replica the same hooks. */
export interface Hooks {
  /**
   * Asked before a new task is stored, and before each later message that would reach its agent. Return `{ refuse }`
   * with a reason for the caller to refuse it as `forbidden`. If it throws, nothing is stored. It can be asked again
   * about a retry, but cannot refuse a task that is already stored.
   */
  admit?(message: Admission): Refusal | undefined | Promise<Refusal | undefined>;
  /**
   * Called at least once for each task that ends, on any replica and across crashes, so make it safe to repeat.
   * If it throws or passes its deadline, it is called again later.
   */
  onTaskFinished?(task: TaskView, context: { signal: AbortSignal }): unknown;
}

export interface Refusal {
  refuse: string;
}
