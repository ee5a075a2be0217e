import type { AgentEvent } from './agent-event.ts';
import { type ConfigSpec, noSettings } from './config-spec.ts';
import type { Reply } from './pause.ts';
import type { Turn } from './turn.ts';

/** Bridges one agent framework: configuration in, events out. */
export interface AgentHandler<Config = unknown, Checkpoint = unknown> {
  /** The `agent_type` that selects this handler. */
  name: string;
  config: ConfigSpec<Config>;
  /** Media types, such as `text/plain`, `application/json` or `image/*`. Other parts are refused. */
  accepts: readonly string[];
  /**
   * The backend keeps each conversation itself, so the handler ignores `turn.history`. Earlier messages that a caller
   * brings to a new conversation then come as a text part before its first message.
   */
  keepsHistory?: boolean;
  /** Starts a run. It is called again for the same turn only after an error that is `busy` or `notStarted`. */
  askModel(turn: Turn<Config>): AsyncIterable<AgentEvent<Checkpoint>>;
  /**
   * Delivers the reply to a pause, at most once; it needs an earlier checkpoint and may return a new one.
   * If no stream is open, `resume` follows once that is stored. Without `answer`, the reply starts a new turn in `askModel`.
   */
  // biome-ignore lint/suspicious/noConfusingVoidType: lets an implementation end without `return undefined`
  answer?(turn: Turn<Config>, checkpoint: Checkpoint, reply: Reply): Promise<Checkpoint | void>;
  /**
   * Follows a run from a checkpoint, after a takeover or an `answer`. No pause is open, and the answer's
   * text has been reset to what it was at the checkpoint, or at the pause that ended the last stream. Report the
   * usage since then again: it is counted once.
   */
  resume?(turn: Turn<Config>, checkpoint: Checkpoint): AsyncIterable<AgentEvent<Checkpoint>>;
  /**
   * Finds the run of a turn whose first checkpoint a crash lost, and returns a checkpoint for `resume`. It may start
   * the run only if the backend itself rules out a second one, as with an idempotency key. With `undefined`, the task fails.
   */
  recover?(turn: Turn<Config>): Promise<Checkpoint | undefined>;
  /**
   * Whether `resume` from this checkpoint loses nothing. Default: true. A replica that is stopping keeps the other
   * runs for as long as its operator allows.
   */
  resumesFully?(checkpoint: Checkpoint): boolean;
  /** For a backend whose runs are tasks of their own: the id of this one, which the task then shows as a child. */
  childOf?(checkpoint: Checkpoint): string | undefined;
  /**
   * Promises that a turn's `parts` and `history` are read only by `recover`, and by `askModel` before its first event.
   * The gateway then drops a large message from memory while the run goes on, and later reads find it cut short.
   */
  readsInputOnce?: boolean;
  /**
   * Stops the remote run of a canceled or failed task. It is retried if it throws, so a run that is already gone
   * is a success. Without it, or without a checkpoint, a cancel only aborts the turn's signal.
   */
  cancel?(turn: Turn<Config>, checkpoint: Checkpoint): Promise<void>;
  /** Throws a `HandlerError` unless the backend is reachable and accepts these settings. */
  health?(config: Config): Promise<void>;
  /** Releases connections when the gateway stops. */
  close?(): Promise<void>;
}

/**
 * Returns the handler, with `Config` inferred from its schema. One with no `config` gets an empty one.
 *
 * @example
 * const shout = defineHandler({
 *   name: 'shout',
 *   accepts: ['text/plain'],
 *   async *askModel({ parts }) {
 *     yield { type: 'text', text: textOf(parts).toUpperCase() };
 *   },
 * });
 */
export function defineHandler<Config, Checkpoint = never>(
  handler: Omit<AgentHandler<Config, Checkpoint>, 'config'> & { config?: ConfigSpec<Config> },
): AgentHandler<Config, Checkpoint> {
  if (!handler.config) handler.config = noSettings() as ConfigSpec<Config>;
  return handler as AgentHandler<Config, Checkpoint>;
}
