import type { LRUCache } from 'lru-cache';
import type { Access } from '../access.ts';
import type { AgentRegistry } from '../agents/agent-registry.ts';
import { DaemonError } from '../daemon-error.ts';
import type { Hooks } from '../hooks.ts';
import { isStorableId, type TaskLimits } from '../limits.ts';
import type { LiveTask } from '../live/live-task.ts';
import type { LiveTasks } from '../live/live-tasks.ts';
import type { TaskEvent } from '../log/task-event.ts';
import type { TaskState } from '../log/task-state.ts';
import { type TaskView, toView } from '../log/task-view.ts';
import type { Logger } from '../logger.ts';
import type { Memory } from '../memory.ts';
import type { Store } from '../store/store.ts';
import type { TenantGate } from '../tenants/tenant-gate.ts';
import type { TenantRegister } from '../tenants/tenant-register.ts';
import type { Timing } from '../timing.ts';
import type { Meters } from '../usage/meters.ts';
import type { StartPace } from '../work/start-pace.ts';
import type { Takeovers } from '../work/takeovers.ts';
import type { WaitingLines } from '../work/waiting-lines.ts';
import type { Workers } from '../work/workers.ts';
import type { Readers } from './readers.ts';
import { maySee, redact } from './task-access.ts';

/** What the operations on tasks share. */
export interface Desk {
  store: Store;
  agents: AgentRegistry;
  tasks: LiveTasks;
  readers: Readers;
  workers: Workers;
  takeovers: Takeovers;
  register: TenantRegister;
  gate: TenantGate;
  lines: WaitingLines;
  pace: StartPace;
  meters: Meters;
  hooks: Hooks;
  memory: Memory;
  limits: TaskLimits;
  timing: Timing;
  logger: Logger;
  onDemand: boolean;
  /** New tasks on their way to the store, which a shutdown must still start. */
  accepting: Set<Promise<unknown>>;
  /** When each waiting approval lapses, for listing them in that order. */
  deadlines: LRUCache<string, number>;
  isDraining: boolean;
}

/**
 * Reads the task and holds it during `use`. A task that the principal may not see looks absent. An `urgent` use, such
 * as a cancel, is never refused for lack of memory.
 */
export async function withTask<T>(
  { tasks, gate, limits }: Desk,
  access: Access,
  taskId: string,
  use: (task: LiveTask) => T | Promise<T>,
  options?: { urgent: boolean },
): Promise<T> {
  await gate.require(access);
  if (!isStorableId(taskId, limits)) throw new DaemonError('task-not-found', 'The task was not found.');
  using hold = await tasks.open({ partition: access.partition, taskId }, options);
  const { task } = hold;
  if (!task.stored || !maySee(access, task.stored))
    throw new DaemonError('task-not-found', `Task ${taskId} was not found.`);
  return await use(task);
}

/** Stores what `decide` returns, and starts on the work that this makes due. */
export async function change(desk: Desk, task: LiveTask, decide: (state: TaskState) => TaskEvent[]): Promise<void> {
  await task.commit(decide);
  desk.workers.attend(task);
}

export function viewOf(access: Access, task: LiveTask): TaskView {
  return redact(access, toView(task.ref, task.state));
}
