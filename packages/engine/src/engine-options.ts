import type { AgentHandler, Json } from '@a2a-gateway/handler';
import type { BuiltInAgent } from './agents/agent.ts';
import type { Hooks } from './hooks.ts';
import type { TaskLimits } from './limits.ts';
import type { TaskObserver } from './live/task-observer.ts';
import type { Logger } from './logger.ts';
import type { Memory } from './memory.ts';
import type { Store } from './store/store.ts';
import type { TaskTiming } from './timing.ts';
import type { PushSender } from './work/assignment.ts';

/** How webhooks reach the network, which the engine itself never touches. */
export interface WebhookTransport {
  send: PushSender;
  /** Throws `invalid-request` for a URL that webhooks may not be sent to. */
  checkUrl(url: string, field: string): void;
}

/** Settings for `createEngine`. */
export interface EngineOptions {
  /** Whoever opened it closes it, after the engine. */
  store: Store;
  /** An agent that names no `agent_type` gets the first. */
  handlers: readonly AgentHandler[];
  /** Agents that exist in every partition without a row. */
  agents?: readonly BuiltInAgent[];
  /** Serves requests that name no agent, and needs no row. Default: `a2a-hermes-agent`. */
  defaultAgentId?: string;
  /** What every agent inherits last, such as `hermes_api_url`. */
  settings?: Record<string, Json>;
  /** Secrets are stored encrypted under the first. The others only open. Each needs 32 random characters. */
  encryptionKeys?: readonly string[];
  /** The partitions that may use a backend whose address is in `settings`. Default: all. */
  sharedBackendPartitions?: readonly string[];
  /** With `declared`, a partition is refused until an admin declares it. Default: `any`. */
  tenants?: 'any' | 'declared';
  hooks?: Hooks;
  /** Default: webhooks are refused. */
  webhooks?: WebhookTransport;
  observer?: TaskObserver;
  /** Deletes a task, with its log and its place in the conversation, this long after it ends. Default: never. */
  retentionMs?: number;
  /**
   * For a host that freezes the process between requests, such as AWS Lambda. The engine then takes on only the tasks
   * that requests ask about. Call `handBack` before each reply, and `runDueWork` on a schedule.
   */
  onDemand?: boolean;
  /** What tasks draw on while they are in memory, such as gateway-core's `createMemoryBudget()`. Default: no bound. */
  memory?: Memory;
  limits?: Partial<TaskLimits>;
  timing?: Partial<TaskTiming>;
  /** Default: silent. */
  logger?: Logger;
}
