import type { Subscription, Tasks } from '@a2a-gateway/engine';
import type { ChatRequest } from './chat-request.ts';

/** One request, with who sent it and what its headers say. */
export interface Chat extends ChatRequest {
  /** Narrowed to the model's agent. */
  tasks: Tasks;
  subject: string;
  /** The same whenever this caller sends these messages to this model in this chat, for this parent task. */
  digest: string;
  contextId: string | undefined;
  /** No more earlier messages than this could reach the agent. */
  maxHistory: number;
  idempotencyKey: string | undefined;
  isRetry: boolean;
  traceparent: string | undefined;
  delegation: string | undefined;
}

/** The task that a reply follows, and how much of its answer earlier replies gave. */
export interface Followed {
  subscription: Subscription;
  shown: string;
}
