import type { Part } from './part.ts';
import type { Pause } from './pause.ts';

/** An output other than the answer's text. Sending an `id` again replaces that artifact. */
export interface Artifact {
  id: string;
  name?: string;
  description?: string;
  parts: Part[];
}

/** What the agent is doing. It is shown beside the answer, never in it. */
export type Progress =
  | { kind: 'tool'; tool: string; status: 'started' | 'completed' | 'failed'; detail?: string }
  | { kind: 'reasoning' | 'note'; detail?: string };

/** Model tokens spent. Several reports add up. */
export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

/** What a handler yields. Returning completes the task; throwing fails it. */
export type AgentEvent<Checkpoint = never> =
  /**
   * JSON for `answer`, `resume` and `cancel`, such as a run id. It is stored with all text and usage before it, a
   * moment later, so a crash can lose it. With `durable`, the yield returns only once it is stored, and never if the
   * task has ended or moved to another replica: yield one before a step that must not be repeated.
   */
  | { type: 'checkpoint'; checkpoint: Checkpoint; durable?: boolean }
  /** Appends to the answer. */
  | { type: 'text'; text: string }
  /** Replaces all the text of this turn. */
  | { type: 'replace-text'; text: string }
  | { type: 'artifact'; artifact: Artifact }
  | { type: 'progress'; progress: Progress }
  | { type: 'usage'; usage: Usage }
  /**
   * A pause is the stream's last event: the gateway closes the iterator. With `keepOpen`, it reads on
   * and calls `answer` beside the open stream.
   */
  | { type: 'pause'; pause: Pause; keepOpen?: boolean }
  /** The backend no longer waits for this `keepOpen` pause, so no reply is delivered. */
  | { type: 'pause-lapsed'; pauseId: string };
