import type { Artifact, HistoryMessage, Json, Part, Progress, Reply, Usage } from '@a2a-gateway/handler';

// These shapes are stored. Add to them; never rename or remove.

export type FinalStatus = 'completed' | 'failed' | 'canceled' | 'rejected';
export type TaskStatus = 'submitted' | 'working' | 'input-required' | FinalStatus;

/** What is fixed when a task is accepted. */
export interface TaskRequest {
  agentId: string;
  handler: string;
  contextId: string;
  /** The caller named the context, so it may have earlier turns. */
  continues: boolean;
  caller: string;
  /** Tells a retry from another request with the same task id. */
  fingerprint: string;
  mode: 'task' | 'chat';
  taskType?: string;
  systemPrompt?: string;
  /** Replaces the stored conversation. */
  history?: HistoryMessage[];
  traceparent?: string;
  gated: boolean;
  separateApprover: boolean;
}

/** What a message carried beside its parts. All of it is unverified. */
export interface MessageExtras {
  metadata?: Record<string, Json>;
  extensions?: readonly string[];
  referenceTaskIds?: readonly string[];
  /** One for each part. */
  parts?: readonly { metadata?: Record<string, Json>; mediaType?: string; filename?: string }[];
}

/** A message sent to a task. */
export interface TaskMessage {
  id: string;
  sender: string;
  parts: Part[];
  extras?: MessageExtras;
  acceptedOutputModes?: readonly string[];
  at: number;
}

/** A pause as callers see it. `id` is short; `handlerId` is the handler's, and the `require_approval` gate has none. */
export type TaskPause = { id: string; handlerId?: string } & (
  | { kind: 'approval'; description: string; action: string; tool?: string; arguments?: Json; expiresAt: number }
  | { kind: 'question'; parts: Part[] }
);

/** Where to send a task's status changes. */
export interface PushConfig {
  id: string;
  url: string;
  token?: string;
  authentication?: { scheme: string; credentials?: string };
  /** The payload's form, chosen by the binding. `approval` is the partition's webhook, told of approvals only. */
  format: string;
}

/** Events that the owner shows to its subscribers before they are stored. */
export type ProvisionalEvent =
  /** The backend took the turn. */
  | { type: 'began'; at: number }
  | { type: 'text'; text: string }
  | { type: 'replace-text'; text: string }
  | { type: 'artifact'; artifact: Artifact }
  | { type: 'progress'; progress: Progress; at: number }
  | { type: 'usage'; usage: Usage }
  | { type: 'checkpoint'; checkpoint: Json };

export type TaskEvent =
  | ProvisionalEvent
  | { type: 'accepted'; request: TaskRequest; message: TaskMessage }
  | { type: 'claimed'; owner: string }
  | { type: 'released' }
  /** The intent to call the backend. After it, the turn is never started again unless it is `requeued`. */
  | { type: 'started' }
  | { type: 'requeued' }
  | { type: 'paused'; pause: TaskPause; keepOpen: boolean; at: number }
  /** The stream that was open beside a pause is gone. */
  | { type: 'parked' }
  | { type: 'answered'; message: TaskMessage; approved?: boolean; reason?: string }
  /** With `deny`, the backend still waits and must be told. */
  | { type: 'lapsed'; deny: boolean; at: number }
  /** The intent to deliver a reply, which is never retried. */
  | { type: 'delivering' }
  /** A message that waits for the running turn to end. */
  | { type: 'follow-up'; message: TaskMessage }
  /** Moves on to the undelivered reply, or else to the first waiting message. */
  | { type: 'next-turn' }
  /** With `stopRun`, the backend's run has yet to be stopped. */
  | { type: 'finished'; status: FinalStatus; reason?: string; by?: string; stopRun?: boolean; at: number }
  /** With `retryAt`, the attempt failed. */
  | { type: 'stop-tried'; retryAt?: number }
  | { type: 'push-set'; config: PushConfig }
  | { type: 'push-deleted'; id: string }
  /** An attempt to send the status change numbered `change`. With `retryAt`, it failed. */
  | { type: 'push-tried'; id: string; change: number; retryAt?: number };

/** A reply that the backend has yet to get. */
export interface DueReply {
  reply: Reply;
  expiresAt?: number;
}

/** The body of a stored entry. `id` lets a writer recognise its own entry after a lost acknowledgement. */
export interface LogEntry {
  id: string;
  events: TaskEvent[];
  /** The events restate all since entry 1. */
  compacts?: true;
}
