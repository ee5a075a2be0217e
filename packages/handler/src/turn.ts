import type { Part } from './part.ts';
import type { Reply } from './pause.ts';

/** An earlier message of the conversation. */
export interface HistoryMessage {
  role: 'user' | 'agent';
  parts: Part[];
}

/** One message for the agent, with everything needed to answer it. */
export interface Turn<Config> {
  /** The same for `askModel` and every later `answer`, `resume` and `cancel`, on any replica. */
  id: string;
  /** `chat` asks for a plain reply, with no need for pauses. A backend with one mode may ignore this. */
  mode: 'task' | 'chat';
  config: Config;
  /** The caller's message. Its text is unverified input. */
  parts: readonly Part[];
  /** Earlier messages, oldest first. */
  history: readonly HistoryMessage[];
  systemPrompt?: string;
  /** The last reply to one of this task's pauses. */
  reply?: Reply;
  /** Lower-case hex, unique to tenant, caller, agent and context: safe to use as a backend session id. */
  conversationKey: string;
  /** W3C trace context to send to the backend, when the task is traced. */
  traceparent?: string;
  /** Means "stop following". A handler with `resume` must leave the remote run going. */
  signal: AbortSignal;
}
