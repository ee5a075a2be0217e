import type { Json, Part } from './part.ts';
import type { Reply } from './pause.ts';

/** An earlier message of the conversation. */
export interface HistoryMessage {
  role: 'user' | 'agent';
  parts: Part[];
}

/** Who sent a task, from their verified credentials. */
export interface Caller {
  subject: string;
  /** As it was when the task was accepted. */
  role: 'admin' | 'operator' | 'approver' | 'caller';
}

/**
 * One message for the agent, with everything needed to answer it. Fields marked "verified" come from the gateway,
 * which always sets them. Those marked "unverified" are whatever the caller sent: never grant access by them.
 */
export interface Turn<Config> {
  /** The same for `askModel` and every later `answer`, `resume` and `cancel`, on any replica. */
  id: string;
  /** `chat` asks for a plain reply, with no need for pauses. A backend with one mode may ignore this. */
  mode: 'task' | 'chat';
  config: Config;
  /** Verified: the tenant, such as `a2a#acme`. */
  partition?: string;
  /** Verified. */
  caller?: Caller;
  /** Verified. */
  agentId?: string;
  /** Verified to be this task's id, although a caller may have chosen it. */
  taskId?: string;
  /** Unverified: the caller's message. */
  parts: readonly Part[];
  /** Unverified: the message's metadata. */
  metadata?: Readonly<Record<string, Json>>;
  /** Unverified: the media types that the caller can take. */
  acceptedOutputModes?: readonly string[];
  /** Unverified: the URIs of the A2A extensions that the message uses. */
  extensions?: readonly string[];
  /** Unverified: tasks that the message refers to. They may not exist, or be another caller's. */
  referenceTaskIds?: readonly string[];
  /** Earlier messages, oldest first. */
  history: readonly HistoryMessage[];
  systemPrompt?: string;
  /** The last reply to one of this task's pauses. */
  reply?: Reply;
  /** The `state` of the pause whose reply started this turn. Only the handler can have written it. */
  state?: Json;
  /** Lower-case hex, unique to tenant, caller, agent and context: safe to use as a backend session id. */
  conversationKey: string;
  /** W3C trace context to send to the backend, when the task is traced. */
  traceparent?: string;
  /**
   * Names this task, those that led to it and the first caller. Whatever asks a gateway for more work on this task's
   * behalf sends it as the `X-Delegation` header, so that loops are refused and a cancel reaches that work.
   */
  delegation?: string;
  /** Means "stop following". A handler with `resume` must leave the remote run going. */
  signal: AbortSignal;
}
