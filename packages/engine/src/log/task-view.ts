import type { Artifact, Progress, Usage } from '@a2a-gateway/handler';
import type { TaskRef } from '../store/store.ts';
import { artifactsOf } from './artifacts.ts';
import type { TaskMessage, TaskRequest } from './task-event.ts';
import {
  answerOf,
  type Decision,
  isFinal,
  type MessagePlace,
  type RelatedTask,
  type StatusChange,
  type TaskState,
} from './task-state.ts';

/** The task that delegated another. All but `local` is what the sender said: never grant access by it. */
export interface ParentTask extends RelatedTask {
  agentId: string;
  /** The hops from the first task to the delegated one, from 1 to 8. */
  depth: number;
  /** Who sent the first task, unless a gateway on the way withheld it. */
  firstCaller?: string;
}

/** A task as bindings see it. The fields of `StatusChange` are those of its latest change. */
export interface TaskView extends StatusChange {
  id: string;
  partition: string;
  agentId: string;
  contextId: string;
  caller: string;
  taskType?: string;
  /** The id of the pool member that the task was sent to. */
  member?: string;
  parent?: ParentTask;
  /** The tasks that this one delegated to, oldest first. */
  children?: readonly RelatedTask[];
  answer: string;
  artifacts: readonly Artifact[];
  messages: readonly TaskMessage[];
  /** One for each message. */
  places?: readonly MessagePlace[];
  changes: readonly StatusChange[];
  decisions: readonly Decision[];
  /** At most 200 reports: the latest, and up to 100 earlier tool calls that failed. */
  progress: readonly (Progress & { at: number })[];
  /** How many reports `progress` leaves out. */
  progressOmitted?: number;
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

/** Ending a task cannot by itself end its run, so a failure to stop it is part of how the task ended. */
function latestChange({ current, stopProblem, dueStop }: TaskState): StatusChange {
  if (stopProblem === undefined || !isFinal(current.status)) return current;
  const warning = `The run may still be going: the gateway ${dueStop ? 'is still trying to' : 'could not'} stop it.`;
  return { ...current, reason: [current.reason, warning, stopProblem].filter(Boolean).join(' ') };
}

function parentOf({ delegation }: TaskRequest): ParentTask | undefined {
  const hop = delegation?.hops.at(-1);
  if (!delegation || !hop) return undefined;
  const { local, hops, firstCaller } = delegation;
  return { taskId: hop.taskId, local, agentId: hop.agentId, depth: hops.length, firstCaller };
}

export function toView({ partition, taskId }: TaskRef, state: TaskState): TaskView {
  const { request, messages, changes, decisions, progress, usage } = state;
  const { agentId, contextId, caller, taskType } = request;
  const answer = answerOf(state);
  return {
    ...latestChange(state),
    id: taskId,
    partition,
    agentId,
    contextId,
    caller,
    taskType,
    member: (state.run.backend ?? state.run.earlierBackend)?.member,
    parent: parentOf(request),
    children: state.children,
    answer,
    artifacts: artifactsOf(state.artifacts),
    // The engine may later cut the first message's own list of parts.
    messages: messages.map((message, index) => (index === 0 ? { ...message, parts: [...message.parts] } : message)),
    places: state.places,
    changes,
    decisions,
    progress,
    progressOmitted: state.progressOmitted,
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
