import { previewLength } from './projection.ts';
import { startOfText } from './start-of-text.ts';
import type { TaskPause, TaskStatus } from './task-event.ts';
import type { TaskView } from './task-view.ts';

/** A task as one line of a list. It holds no long text, so it costs the same however large the task is. */
export interface TaskBrief {
  id: string;
  agentId: string;
  contextId: string;
  caller: string;
  status: TaskStatus;
  waitingFor?: TaskPause['kind'];
  reason?: string;
  /** The first 500 characters of the first message. */
  preview: string;
  createdAt: number;
  /** When the status last changed. */
  at: number;
}

/** Where a task stands: all of it but its messages, output, timeline and children. */
export type TaskStanding = Omit<
  TaskView,
  'answer' | 'artifacts' | 'messages' | 'places' | 'changes' | 'progress' | 'progressOmitted' | 'children'
>;

/** A task as lists give it by default. */
export type TaskSummary = TaskBrief & TaskStanding;

export function standingOf(task: TaskView): TaskStanding {
  const { answer: _a, artifacts: _b, messages: _c, changes: _d, progress: _e, ...rest } = task;
  const { places: _f, progressOmitted: _g, children: _h, ...standing } = rest;
  return standing;
}

export function previewOf({ messages }: TaskView): string {
  // A slice would keep the whole text in memory.
  return structuredClone(startOfText(messages[0]?.parts ?? [], previewLength));
}

export function briefOf(task: TaskView): TaskBrief {
  const { id, agentId, contextId, caller, status, reason, at } = task;
  const createdAt = (task.changes[0] ?? task).at;
  const waitingFor = task.pause?.kind;
  return { id, agentId, contextId, caller, status, waitingFor, reason, preview: previewOf(task), createdAt, at };
}

export function summaryOf(task: TaskView): TaskSummary {
  return { ...standingOf(task), ...briefOf(task) };
}
