import type { TaskView } from '@a2a-gateway/engine';
import type { Artifact, Progress } from '@a2a-gateway/handler';
import type { Spelling } from './spelling.ts';
import { historyOf, type ShownMessage, statusMessageOf } from './task-messages.ts';

export interface TaskOptions {
  /** Default: all of it. */
  historyLength?: number;
  /** Default: true. */
  includeArtifacts?: boolean;
  /** Goes first in the input-required message. */
  notice?: string;
}

const answerId = 'answer';

function metadataOf({ agentId, usage, decisions }: TaskView): object {
  return {
    agentId,
    usage: usage.inputTokens + usage.outputTokens > 0 ? usage : undefined,
    approvals: decisions.length
      ? decisions.map(({ approvalId: id, at, ...decision }) => ({ id, ...decision, at: new Date(at).toISOString() }))
      : undefined,
  };
}

/** Turns the engine's views into one of A2A's JSON forms. Absent fields are `undefined`, which JSON leaves out. */
export class Writer {
  readonly spelling: Spelling;

  constructor(spelling: Spelling) {
    this.spelling = spelling;
  }

  task(task: TaskView, { historyLength, includeArtifacts = true, notice }: TaskOptions = {}): object {
    const history = historyLength === 0 ? [] : historyOf(task).slice(-(historyLength ?? 0));
    return this.spelling.task({
      id: task.id,
      contextId: task.contextId,
      status: this.#status(task, statusMessageOf(task, notice)),
      artifacts: includeArtifacts ? this.#artifacts(task) : undefined,
      history: history.length ? history.map((message) => this.#message(task, message)) : undefined,
      metadata: metadataOf(task),
    });
  }

  taskEvent(task: TaskView, options?: TaskOptions): object {
    return this.spelling.taskEvent(this.task(task, options));
  }

  statusEvent(task: TaskView, { final, notice }: { final: boolean; notice?: string }): object {
    const status = this.#status(task, statusMessageOf(task, notice));
    return this.spelling.statusEvent({ ...idsOf(task), status, metadata: metadataOf(task) }, final);
  }

  progressEvent(task: TaskView, progress: Progress): object {
    return this.spelling.statusEvent({ ...idsOf(task), status: this.#status(task), metadata: { progress } }, false);
  }

  answerEvent(task: TaskView, text: string, chunk: { append?: true; lastChunk?: true }): object {
    return this.spelling.artifactEvent({ ...idsOf(task), artifact: this.#answer(text), ...chunk });
  }

  artifactEvent(task: TaskView, artifact: Artifact): object {
    return this.spelling.artifactEvent({ ...idsOf(task), artifact: this.#artifact(artifact), lastChunk: true });
  }

  #status(task: TaskView, message?: ShownMessage): object {
    return {
      state: this.spelling.state(task.status),
      message: message && this.#message(task, message),
      timestamp: new Date(task.at).toISOString(),
    };
  }

  #message(task: TaskView, { id, role, parts, extras }: ShownMessage): object {
    return this.spelling.message({
      messageId: id,
      ...idsOf(task),
      role,
      parts: parts.map((part, index) => this.spelling.part(part, extras?.parts?.[index])),
      metadata: extras?.metadata,
      extensions: extras?.extensions,
      referenceTaskIds: extras?.referenceTaskIds,
    });
  }

  #artifacts({ answer, artifacts }: TaskView): object[] {
    const others = artifacts.map((artifact) => this.#artifact(artifact));
    return answer ? [this.#answer(answer), ...others] : others;
  }

  #answer(text: string): object {
    return { artifactId: answerId, parts: [this.spelling.part({ type: 'text', text })] };
  }

  #artifact({ id, name, description, parts }: Artifact): object {
    const artifactId = id === answerId ? `artifact:${id}` : id;
    return { artifactId, name, description, parts: parts.map((part) => this.spelling.part(part)) };
  }
}

function idsOf({ id, contextId }: TaskView): { taskId: string; contextId: string } {
  return { taskId: id, contextId };
}
