import { type Access, type AgentDirectory, DaemonError, type Tasks } from '@a2a-gateway/engine';
import { HttpError, type Logger } from '@a2a-gateway/gateway-core';
import type { ClientCapabilities } from '@modelcontextprotocol/server';

/** Who makes one request, and what the tools may ask of its connection. */
export interface Caller {
  access: Access;
  agents: AgentDirectory;
  tasks: Tasks;
  logger: Logger;
  traceparent: unknown;
  delegation: string | undefined;
  /** What the request says that its client can do. Before 2026-07-28, it says nothing. */
  capabilities: ClientCapabilities;
  approvalUrl(taskId: string): string | undefined;
  /** How long this request may wait for a task. */
  waitMs: number;
  /** Aborts when the request must be answered at once, or can no longer be. */
  hurry: AbortSignal;
  /** Whether the client canceled the request. */
  hasCanceled(): boolean;
  /** Makes the reply a stream, which counts towards the partition's limit. It throws at that limit. */
  openStream(): void;
  /** Lets a client whose stream breaks take up this wait again. */
  allowResuming(wait: Wait): void;
  /** Rejects when there is no memory for a reply with this value. */
  reserve(value: unknown): Promise<void>;
}

/** A wait for a task's next pause or its end. */
export interface Wait {
  taskId: string;
  /** An approval that the caller has been shown, and which therefore does not end the wait. */
  seenApproval?: string;
  /** Epoch milliseconds. */
  until: number;
}

/** What the client may be told of an error. Any but a refusal is logged instead, as the SDK would send its message. */
export function explain({ logger }: Pick<Caller, 'logger'>, error: unknown): string {
  if (error instanceof HttpError) return error.message;
  if (DaemonError.is(error))
    return error.message.replace(/^message\.contextId/, 'context_id').replace(/^message\.messageId/, 'request_id');
  logger.error({ error: error instanceof Error ? error.stack : String(error) }, 'an MCP request failed');
  return 'Internal server error';
}
