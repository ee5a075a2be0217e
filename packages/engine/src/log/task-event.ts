import type { Artifact, Caller, HistoryMessage, Json, Part, Progress, Reply, Usage } from '@a2a-gateway/handler';

// These shapes are stored. Add to them; never rename or remove.

export type FinalStatus = 'completed' | 'failed' | 'canceled' | 'rejected';
export type TaskStatus = 'submitted' | 'working' | 'input-required' | FinalStatus;

/** What an agent's work costs, in a currency of the admin's choice. */
export interface Price {
  perTask?: number;
  perMillionInputTokens?: number;
  perMillionOutputTokens?: number;
}

/** An earlier task of a chain of delegation. */
export interface Hop {
  agentId: string;
  taskId: string;
  mark: string;
}

/** The tasks that led to this one, first to last, as its sender gave them. */
export interface Chain {
  firstCaller?: string;
  hops: Hop[];
}

export interface Delegation extends Chain {
  /** The last hop was found in this partition. */
  local: boolean;
}

/** What is fixed when a task is accepted. */
export interface TaskRequest {
  agentId: string;
  handler: string;
  contextId: string;
  /** The caller named the context, so it may have earlier turns. */
  continues: boolean;
  caller: string;
  /** The first release did not store it. */
  callerRole?: Caller['role'];
  /** Who made the caller's API key. */
  issuedBy?: string;
  rotatedBy?: readonly string[];
  /** Tells a retry from another request with the same task id. */
  fingerprint: string;
  mode: 'task' | 'chat';
  taskType?: string;
  systemPrompt?: string;
  addsToPrompt?: boolean;
  /** Replaces the stored conversation. */
  history?: HistoryMessage[];
  traceparent?: string;
  delegation?: Delegation;
  gated: boolean;
  separateApprover: boolean;
  strictApproval?: boolean;
  /** Set when rules judged the request: the most approvers that any of them asked for. */
  quorum?: number;
  /** Of the agent's row, if it had one. It tells the agent from a later one with its id. */
  agentCreatedAt?: number;
  price?: Price;
}

/** Names the backend that a run was sent to, without its address or secrets. */
export interface BackendRef {
  digest: string;
  /** Its id in the agent's pool. */
  member?: string;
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
  | {
      kind: 'approval';
      description: string;
      action: string;
      tool?: string;
      arguments?: Json;
      expiresAt: number;
      /** Set when rules asked for it: how many people must approve, none of them the sender. */
      approvers?: number;
      /** Those who have so far. */
      approvedBy?: readonly string[];
    }
  | { kind: 'question'; parts: Part[] }
);

/** A rule's decision on a message, which no person was asked about. */
export interface Ruling {
  allowed: boolean;
  rule: number;
  /** The start of what an approver would have been shown, and the digest of all of it. */
  action: string;
  actionSha256: string;
  sender: string;
  at: number;
}

/** Where to send a task's status changes. */
export interface PushConfig {
  id: string;
  url: string;
  token?: string;
  authentication?: { scheme: string; credentials?: string };
  /** The payload's form, chosen by the binding. `approval` is the partition's webhook, told of approvals only. */
  format: string;
  /** For the partition's webhook: one or more Standard Webhooks secrets, with spaces between. */
  signingSecret?: string;
  reportsDecisions?: boolean;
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
  /**
   * `credit` is usage that was counted before a takeover, and that the handler has yet to report again. `child` is the
   * run's id as a task of the backend, the first time that it is known.
   */
  | { type: 'checkpoint'; checkpoint: Json; credit?: Usage; child?: string };

export type TaskEvent =
  | ProvisionalEvent
  | { type: 'accepted'; request: TaskRequest; message: TaskMessage }
  /**
   * `crashes` counts the owners in a row that died soon after they took the task. With `reprieve`, another replica gave
   * a silent owner one more lease, as only that owner can know the id of the run.
   */
  | { type: 'claimed'; owner: string; crashes?: number; reprieve?: true }
  | { type: 'released' }
  /**
   * The intent to call the backend. After it, the turn is never started again unless it is `requeued`.
   * With `recoverable`, its handler can find the run without a checkpoint.
   */
  | { type: 'started'; backend?: BackendRef; recoverable?: true }
  | { type: 'requeued' }
  | { type: 'paused'; pause: TaskPause; keepOpen: boolean; state?: Json; at: number }
  /** The stream that was open beside a pause is gone. */
  | { type: 'parked' }
  | { type: 'answered'; message: TaskMessage; approved?: boolean; reason?: string }
  /** Approval rules judged the task. The first release cannot read this, and so cannot get round them. */
  | { type: 'ruled'; ruling?: Ruling }
  /** An approval that is not yet the last one needed. `people` are all whom its sender counts as. */
  | { type: 'voted'; message: TaskMessage; people: string[] }
  /** A backend's approval that the rule with this index answered, so that nobody was asked. */
  | {
      type: 'settled';
      pause: TaskPause;
      keepOpen: boolean;
      state?: Json;
      approved: boolean;
      rule: number;
      reason?: string;
      at: number;
    }
  /** The answer to a question, which reaches the agent only if `gate` is approved. */
  | { type: 'answer-held'; message: TaskMessage; gate: TaskPause }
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
  /** With `problem`, the attempt failed; with `retryAt`, it will be made again. */
  | { type: 'stop-tried'; retryAt?: number; problem?: string }
  | { type: 'push-set'; config: PushConfig }
  | { type: 'push-deleted'; id: string }
  /** An attempt to send the status change numbered `change`. With `retryAt`, it failed. */
  | { type: 'push-tried'; id: string; change: number; retryAt?: number; child?: string };

/**
 * A `push-tried` with this id stands for the host's `onTaskFinished`, which is due while the last has a `retryAt`.
 * The first release ignores it, where a new type of event would make the task unreadable.
 */
export const finishHookId = '\u0001finished';
/** In the same way, one with this id notes that the task `child`, in this partition, was delegated by this one. */
export const childNoteId = '\u0001child';

/** A reply that the backend has yet to get. */
export interface DueReply {
  reply: Reply;
  /** Set when the pause is in no status change. */
  pause?: TaskPause;
  /** The message that answered a question. */
  message?: TaskMessage;
  expiresAt?: number;
}

/** The body of a stored entry. `id` lets a writer recognise its own entry after a lost acknowledgement. */
export interface LogEntry {
  id: string;
  events: TaskEvent[];
  /** The events restate all since entry 1. */
  compacts?: true;
}
