import type { AgentEvent, Artifact, Usage } from '../agent-event.ts';
import type { AgentHandler } from '../agent-handler.ts';
import type { Part } from '../part.ts';
import type { Pause } from '../pause.ts';
import type { HistoryMessage } from '../turn.ts';

/** A handler, or a function that makes one. With a function, each simulated process gets its own instance. */
export type HandlerSource = AgentHandler | (() => AgentHandler);

/** A decision for an approval, or text or parts for a question. `null` leaves a `keepOpen` pause to lapse. */
export type ScriptedReply = { approved: boolean; reason?: string; lapsed?: boolean } | string | Part[] | null;

/** Picks a moment in a run. It sees each event, and the answer's text with that event applied. */
export type Trigger = (event: AgentEvent<unknown>, text: string) => boolean;

/** One message for a handler, and what happens around it. */
export interface RunOptions {
  /** Settings as a user writes them. The handler's schema parses them. */
  config?: Record<string, unknown>;
  message: string | Part[];
  history?: HistoryMessage[];
  systemPrompt?: string;
  mode?: 'task' | 'chat';
  /** Pass an earlier result's key to continue its conversation. */
  conversationKey?: string;
  /** One for each pause, in order. When they run out, the run ends as `input-required`. */
  replies?: ScriptedReply[];
  /** Cancels the task: calls `cancel` if there is a checkpoint, and aborts the signal. */
  cancelWhen?: Trigger;
  /** Drops the stream once, as a crash would, and continues through `resume` from the last checkpoint. */
  takeOverWhen?: Trigger;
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
