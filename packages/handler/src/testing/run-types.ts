import type { AgentEvent, Artifact, Usage } from '../agent-event.ts';
import type { AgentHandler } from '../agent-handler.ts';
import type { Part } from '../part.ts';
import type { Pause } from '../pause.ts';
import type { HistoryMessage, Turn } from '../turn.ts';

/** A handler, or a function that makes one. With a function, each simulated process gets its own instance. */
export type HandlerSource = AgentHandler | (() => AgentHandler);

/**
 * A decision for an approval, or text or parts for a question. `null` leaves a `keepOpen` pause to lapse.
 * `by` defaults to the subject of the `caller` option.
 */
export type ScriptedReply =
  { approved: boolean; reason?: string; lapsed?: boolean; by?: string } | string | Part[] | null;

/** Picks a moment in a run. It sees each event, and the answer's text with that event applied. */
export type Trigger = (event: AgentEvent<unknown>, text: string) => boolean;

/** One message for a handler, and what happens around it. The turn's verified fields have defaults. */
export interface RunOptions
  extends Pick<
    Turn<unknown>,
    | 'partition'
    | 'caller'
    | 'agentId'
    | 'taskId'
    | 'metadata'
    | 'acceptedOutputModes'
    | 'extensions'
    | 'referenceTaskIds'
  > {
  /** Settings as a user writes them. The handler's schema parses them. */
  config?: Record<string, unknown>;
  message: string | Part[];
  history?: HistoryMessage[];
  systemPrompt?: string;
  mode?: 'task' | 'chat';
  /** Pass an earlier result's key to continue its conversation. */
  conversationKey?: string;
  /** One for each pause, in order, or a function of the pause. When there is none, the run ends as `input-required`. */
  replies?: ScriptedReply[] | ((pause: Pause) => ScriptedReply | undefined | Promise<ScriptedReply | undefined>);
  /** Cancels the task: calls `cancel` if there is a checkpoint, and aborts the signal. */
  cancelWhen?: Trigger;
  /**
   * Crashes once, while the handler works on its next event, and continues through `resume`. That gets the last
   * checkpoint that is certainly stored: the first, a durable one, the last before a pause, or one from `answer`.
   */
  takeOverWhen?: Trigger;
  /** Gives `resume` the very last checkpoint instead, as a crash some time after it would. */
  keepCheckpoints?: boolean;
  /** Crashes at the first event, before it is stored, so that only `recover` can find the run. */
  crashOnStart?: boolean;
  /** Crashes during the first reply to a pause that ended its stream: before `answer`, or before its result is stored. */
  crashOnReply?: 'before-answer' | 'after-answer';
  /** The longest wait for one event or call. Default 30,000. */
  timeoutMs?: number;
  /** How soon an aborted stream must end. Default 5,000. */
  abortTimeoutMs?: number;
}

/** How a task ended, as its caller would see it. */
export interface RunResult {
  /** `submitted` follows a `busy` error: the gateway would try again later. */
  state: 'completed' | 'failed' | 'canceled' | 'rejected' | 'input-required' | 'submitted';
  text: string;
  artifacts: Artifact[];
  usage: Usage;
  pauses: Pause[];
  /** Everything the handler yielded, including what a takeover discarded. */
  events: AgentEvent<unknown>[];
  /** What the handler threw. Callers read the message only if it is a `HandlerError`. */
  error?: Error;
  conversationKey: string;
}
