import type { Artifact, Progress, Usage } from '@a2a-gateway/handler';
import type { TaskRef } from '../store/store.ts';
import type { TaskMessage } from './task-event.ts';
import { answerOf, type Decision, type StatusChange, type TaskState } from './task-state.ts';

/** A task as bindings see it. The fields of `StatusChange` are those of its latest change. */
export interface TaskView extends StatusChange {
  id: string;
  partition: string;
  agentId: string;
  contextId: string;
  caller: string;
  taskType?: string;
  answer: string;
  artifacts: readonly Artifact[];
  messages: readonly TaskMessage[];
  changes: readonly StatusChange[];
  decisions: readonly Decision[];
  /** The latest 200 reports. */
  progress: readonly (Progress & { at: number })[];
  usage: Usage;
}

/** What happened after a snapshot. A snapshot and its updates hold each piece of text once. */
export type TaskUpdate =
  | { type: 'text'; text: string }
  /** The whole answer, when it changed other than by growing. */
  | { type: 'replace'; answer: string }
  | { type: 'artifact'; artifact: Artifact }
  | { type: 'progress'; progress: Progress }
  | { type: 'status'; task: TaskView };

export function toView({ partition, taskId }: TaskRef, state: TaskState): TaskView {
  const { request, artifacts, messages, changes, decisions, progress, usage } = state;
  const { agentId, contextId, caller, taskType } = request;
  const answer = answerOf(state);
  return {
    ...state.current,
    id: taskId,
    partition,
    agentId,
    contextId,
    caller,
    taskType,
    answer,
    artifacts,
    messages,
    changes,
    decisions,
    progress,
    usage,
  };
}

/** A snapshot as updates, for a reader that knows nothing of the task yet. */
export function replayOf(task: TaskView): TaskUpdate[] {
  const output: TaskUpdate[] = task.artifacts.map((artifact) => ({ type: 'artifact', artifact }));
  if (task.answer) output.unshift({ type: 'text', text: task.answer });
  const status: TaskUpdate = { type: 'status', task };
  return task.status === 'working' ? [status, ...output] : [...output, status];
}
