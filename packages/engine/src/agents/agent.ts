import type { AgentHandler, Json } from '@a2a-gateway/handler';

/** How the engine treats an agent's tasks, whatever its framework. */
export interface AgentPolicy {
  requireApproval: boolean;
  separateApprover: boolean;
  approvalTimeoutMs: number;
  approvalWebhookUrl?: string;
  systemPrompt?: string;
  historyMessages?: number;
  /** What a binding puts in the last piece of a streamed answer. */
  finalChunk: 'empty' | 'whole';
}

/** `key` is the same for agents that share a backend. A `problem` fails the agent's tasks but not its card. */
export type Backend = { key: string } & ({ config: unknown; problem?: undefined } | { problem: string });

/** An agent with its settings resolved. */
export interface Agent {
  id: string;
  name: string;
  active: boolean;
  /** The row's `capabilities`. */
  capabilities: string[];
  /** The agent's own metadata, with keys in snake_case. It holds secrets: pick from it, never show it. */
  metadata: Readonly<Record<string, Json>>;
  handler: AgentHandler;
  backend: Backend;
  policy: AgentPolicy;
  /** When its row last changed. An agent without a row has none. */
  updatedAt?: Date;
}

/** An agent that exists in every partition without a row. A row with its id replaces it. */
export interface BuiltInAgent {
  id: string;
  name?: string;
  /** As in a row: `agent_type`, `description`, `require_approval`, the handler's settings. */
  metadata?: Record<string, Json>;
}
