import { type AgentEvent, HandlerError, type Part, type Usage } from '@a2a-gateway/handler';
import { type Task, TaskState, type TaskStatus } from '@a2a-js/sdk';
import { type A2AConfig, quote } from './config.ts';
import { fromRemoteParts, plainText } from './parts.ts';
import { fingerprintOf, pauseOf } from './pauses.ts';
import type { Update } from './remote-agent.ts';
import { RemoteOutput } from './remote-output.ts';
import { usageBeyond } from './remote-usage.ts';

/** Names the remote task. Its text is not here: following it again starts from a snapshot. */
export interface RemoteCheckpoint {
  taskId: string;
  contextId: string;
  /** The artifact that is the answer. */
  answerId?: string;
  /** How many replies have been sent. */
  replies?: number;
  /** The fingerprint of the pause that has had its reply. The remote task may go on showing it for a moment. */
  answered?: string;
  /** The remote task's tokens that were reported before this checkpoint. */
  usage?: Usage;
}

type Events = Generator<AgentEvent<RemoteCheckpoint>>;

const failures = new Map([
  [TaskState.TASK_STATE_FAILED, { code: 'failed', lead: 'The remote agent failed' } as const],
  [TaskState.TASK_STATE_REJECTED, { code: 'rejected', lead: 'The remote agent rejected the task' } as const],
  [TaskState.TASK_STATE_CANCELED, { code: 'canceled', lead: 'The remote task was canceled' } as const],
]);

/** Translates the updates and snapshots of one remote task, each change once. */
export class RemoteTask {
  readonly #config: A2AConfig;
  readonly #output: RemoteOutput;
  #lastFingerprint: string | undefined;
  #usage: Usage | undefined;
  checkpoint: RemoteCheckpoint | undefined;
  /** Whether the task has completed or paused. One that ends otherwise throws. */
  settled = false;
  /** When the task last changed. */
  changedAt = Date.now();

  constructor(config: A2AConfig, checkpoint?: RemoteCheckpoint) {
    this.#config = config;
    this.checkpoint = checkpoint;
    this.#usage = checkpoint?.usage;
    this.#output = new RemoteOutput(checkpoint ? { answerId: checkpoint.answerId } : { text: '' });
  }

  *apply(update: Update): Events {
    for (const event of this.#translate(update)) {
      this.changedAt = Date.now();
      yield event;
    }
  }

  *#translate(update: Update): Events {
    if (update.$case === 'message') return yield* this.#readMessage(fromRemoteParts(update.value.parts));
    if (!this.checkpoint) {
      const taskId = update.$case === 'task' ? update.value.id : update.value.taskId;
      this.checkpoint = { taskId, contextId: update.value.contextId };
      yield { type: 'checkpoint', checkpoint: this.checkpoint };
    }
    if (update.$case === 'artifactUpdate') {
      const { artifact, append, lastChunk } = update.value;
      this.changedAt = Date.now();
      if (artifact) yield* this.#output.update(artifact, append);
      if (lastChunk || !append) yield* this.#output.flush();
      return;
    }
    if (update.$case === 'task') yield* this.#readSnapshot(update.value);
    yield* this.#readUsage(update.value.metadata);
    if (update.value.status) yield* this.#readStatus(update.value.status, this.checkpoint);
  }

  /** A message ends the exchange: it is an agent's whole reply when it makes no task. */
  *#readMessage(parts: Part[]): Events {
    yield* this.#output.flush();
    yield* this.#complete(parts);
  }

  *#readSnapshot({ artifacts = [] }: Task): Events {
    for (const artifact of artifacts) yield* this.#output.update(artifact, false);
    yield* this.#output.flush();
  }

  *#readUsage(metadata: unknown): Events {
    const { inputTokens = 0, outputTokens = 0 } = this.#usage ?? {};
    const usage = usageBeyond({ inputTokens, outputTokens }, metadata);
    if (!usage) return;
    this.#usage = { inputTokens: inputTokens + usage.inputTokens, outputTokens: outputTokens + usage.outputTokens };
    yield { type: 'usage', usage };
  }

  *#readStatus(status: TaskStatus, checkpoint: RemoteCheckpoint): Events {
    const fingerprint = fingerprintOf(status);
    if (fingerprint === this.#lastFingerprint || fingerprint === checkpoint.answered) return;
    this.#lastFingerprint = fingerprint;
    this.changedAt = Date.now();
    const parts = fromRemoteParts(status.message?.parts);
    const said = plainText(parts);
    const failure = failures.get(status.state);
    const pause = pauseOf(status);
    if (!failure && !pause && status.state !== TaskState.TASK_STATE_COMPLETED) {
      if (said) yield { type: 'progress', progress: { kind: 'note', detail: said } };
      return;
    }

    yield* this.#output.flush();
    if (failure) {
      throw new HandlerError(failure.lead + (said ? `: ${quote(this.#config, said)}` : '.'), { code: failure.code });
    }
    if (!pause) return yield* this.#complete(parts);
    this.settled = true;
    const { answerId } = this.#output;
    yield { type: 'checkpoint', checkpoint: { ...checkpoint, answerId, answered: undefined, usage: this.#usage } };
    yield { type: 'pause', pause };
  }

  /** With no text artifact, the final message is the answer. */
  *#complete(finalParts: Part[]): Events {
    this.settled = true;
    const said = plainText(finalParts);
    if (this.#output.answerId === undefined) yield* this.#output.setText(said);
    else if (said && said !== this.#output.text) yield { type: 'progress', progress: { kind: 'note', detail: said } };
    const parts = finalParts.filter(({ type }) => type !== 'text');
    if (parts.length > 0) yield { type: 'artifact', artifact: { id: 'reply', parts } };
  }
}
