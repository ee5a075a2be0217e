import type { AgentHandler, Json } from '@a2a-gateway/handler';
import type { Price } from '../log/task-event.ts';
import type { Rule } from '../rules/rule.ts';

/** How the engine treats an agent's tasks, whatever its framework. */
export interface AgentPolicy {
  requireApproval: boolean;
  separateApprover: boolean;
  strictApproval: boolean;
  /** How long a task waits for a backend that has gone away. */
  backendWaitMs: number;
  approvalTimeoutMs: number;
  approvalRules?: readonly Rule[];
  toolApprovalRules?: readonly Rule[];
  approvalWebhookUrl?: string;
  approvalWebhookSecret?: string;
  approvalWebhookDecisions: boolean;
  price?: Price;
  systemPrompt?: string;
  historyMessages?: number;
  /** What a binding puts in the last piece of a streamed answer. */
  finalChunk: 'empty' | 'whole';
}

/** A secret that is set closer to the agent than the address that it would be sent to. */
export interface LooseSecret {
  owner: 'agent' | 'defaults';
  name: string;
  value: Json;
}

/** Where an agent's tasks run. A `problem` fails those tasks but not the agent's card. */
export type Backend = {
  /** The same for agents that share a backend. It holds the address. */
  key: string;
  /** Stands for `key` in what is stored. */
  digest: string;
  /** Its id in a pool. */
  member?: string;
  draining?: boolean;
  looseSecrets?: readonly LooseSecret[];
} & ({ config: unknown; problem?: undefined } | { problem: string });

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
  /** The members of its pool, or else its one backend. */
  backends: readonly Backend[];
  /** The first of them that has a problem, or else the first. For a run, the run's own. */
  backend: Backend;
  policy: AgentPolicy;
  /** When its row last changed. An agent without a row has none. */
  updatedAt?: Date;
  createdAt?: Date;
}

/** An agent that exists in every partition without a row. A row with its id replaces it. */
export interface BuiltInAgent {
  id: string;
  name?: string;
  /** As in a row: `agent_type`, `description`, `require_approval`, the handler's settings. */
  metadata?: Record<string, Json>;
}
