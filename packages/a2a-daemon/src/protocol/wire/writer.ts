import type { TaskStanding, TaskView } from '@a2a-gateway/engine';
import type { Artifact, Progress } from '@a2a-gateway/handler';
import type * as a2a from '@a2a-js/sdk';
import type { Spelling } from './spelling.ts';
import { historyOf, type ShownMessage, type StatusOptions, statusMessageOf } from './task-messages.ts';
import {
  metadataOf,
  type ShownPushConfig,
  toAnswer,
  toArtifact,
  toMessage,
  toStatus,
  toTaskPushConfig,
} from './to-a2a.ts';

export interface TaskOptions extends StatusOptions {
  /** Default: all of it. */
  historyLength?: number;
  /** Default: true. */
  includeArtifacts?: boolean;
  /** Updates will follow. */
  streams?: boolean;
}

type Chunk = Partial<Pick<a2a.TaskArtifactUpdateEvent, 'append' | 'lastChunk'>>;

/** Turns the engine's views into the SDK's messages, and those into one of A2A's JSON forms. */
export class Writer {
  readonly spelling: Spelling;

  constructor(spelling: Spelling) {
    this.spelling = spelling;
  }

  task(task: TaskView, options: TaskOptions = {}): object {
    const { historyLength, includeArtifacts = true, isAdk, streams = false } = options;
    const message = statusMessageOf(task, options);
    const history = historyLength === 0 ? [] : historyOf(task).slice(-(historyLength ?? 0));
    const artifacts = !includeArtifacts ? [] : isAdk ? artifactsForAdk(task, message, streams) : artifactsOf(task);
    const written = this.spelling.task({
      id: task.id,
      contextId: task.contextId,
      status: toStatus(task, message),
      artifacts,
      history: history.map((message) => toMessage(task, message)),
      metadata: metadataOf(task),
    });
    // The SDK leaves out an empty list, and a caller could then not tell "none" from "not asked for" (section 3.1.4).
    return includeArtifacts && artifacts.length === 0 ? { ...written, artifacts: [] } : written;
  }

  /** A task without its artifacts and history. */
  summary(task: TaskStanding): object {
    const { id, contextId } = task;
    const status = toStatus(task, statusMessageOf(task, {}));
    return this.spelling.task({ id, contextId, status, artifacts: [], history: [], metadata: metadataOf(task) });
  }

  taskEvent(task: TaskView, options?: TaskOptions): object {
    return this.spelling.taskEvent(this.task(task, options));
  }

  statusEvent(task: TaskView, options: StatusOptions & { final: boolean }): object {
    const status = toStatus(task, statusMessageOf(task, options));
    return this.spelling.statusEvent({ ...idsOf(task), status, metadata: metadataOf(task) }, options.final);
  }

  progressEvent(task: TaskView, progress: Progress): object {
    return this.spelling.statusEvent({ ...idsOf(task), status: toStatus(task), metadata: { progress } }, false);
  }

  answerEvent(task: TaskView, text: string, chunk: Chunk): object {
    return this.#artifactEvent(task, toAnswer(text), chunk);
  }

  artifactEvent(task: TaskView, artifact: Artifact): object {
    return this.#artifactEvent(task, toArtifact(artifact), { lastChunk: true });
  }

  pushConfig(taskId: string, config: ShownPushConfig): object {
    return this.spelling.pushConfig(toTaskPushConfig(taskId, config));
  }

  #artifactEvent(task: TaskView, artifact: a2a.Artifact, { append = false, lastChunk = false }: Chunk): object {
    return this.spelling.artifactEvent({ ...idsOf(task), artifact, append, lastChunk, metadata: undefined });
  }
}

function artifactsOf({ answer, artifacts }: TaskView): a2a.Artifact[] {
  const others = artifacts.map(toArtifact);
  return answer ? [toAnswer(answer), ...others] : others;
}

/**
 * ADK shows the status message only of a task with no artifacts, and ADK 1 only the last artifact. So the answer comes
 * after the others, and then a copy of that message: a person must see the action that they approve.
 */
function artifactsForAdk(
  { answer, artifacts }: TaskView,
  message: ShownMessage | undefined,
  streams: boolean,
): a2a.Artifact[] {
  const shown = artifacts.map(toArtifact);
  if (answer || streams) shown.push(toAnswer(answer));
  if (message && shown.length > 0) shown.push(toArtifact({ id: message.id, name: 'status', parts: message.parts }));
  return shown;
}

function idsOf({ id, contextId }: TaskView): { taskId: string; contextId: string } {
  return { taskId: id, contextId };
}
