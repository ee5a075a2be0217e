import type { KeyObject } from 'node:crypto';
import type { BuiltInAgent, Hooks, TaskLimits, TaskTiming } from '@a2a-gateway/engine';
import type { Store } from '@a2a-gateway/engine/store';
import type { Logger, MemoryBudget } from '@a2a-gateway/gateway-core';
import type { AgentHandler, Json } from '@a2a-gateway/handler';
import type { TracerProvider } from '@opentelemetry/api';
import type { CardSecurityScheme } from './protocol/cards/card-security.ts';
import type { WebhookOptions } from './protocol/push/webhook-options.ts';
import type { MetricsSnapshot } from './telemetry/metrics.ts';

/** In the order that their routes are matched. */
export const surfaceNames = ['operator', 'graphql', 'a2a', 'silvaengine', 'cards', 'metrics'] as const;
export type SurfaceName = (typeof surfaceNames)[number];

/** Settings for `createDaemon`. */
export interface DaemonOptions {
  /** Whoever opened it closes it, after the daemon. */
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
  /** The groups of routes to serve. A stock A2A client needs `a2a` and `cards`. Default: all. */
  surfaces?: readonly SurfaceName[];
  /** Where callers reach the routes, for links and signed cards. A function is asked each time, so it can await the port. */
  publicUrl?: string | (() => string | undefined);
  /** The `host:port` at which callers reach gRPC. Cards list gRPC only when it is given. */
  publicGrpcAddress?: string;
  /** A private key, as PEM text or a `KeyObject`, that signs every card. It needs `publicUrl`. */
  cardSigningKey?: string | KeyObject;
  /** During a rotation. It signs and is published too. */
  previousCardSigningKey?: string | KeyObject;
  /** The ways to sign in that cards list, by name; any one is enough. It changes no check. Default: a bearer token. */
  cardSecuritySchemes?: Readonly<Record<string, CardSecurityScheme>>;
  /** Serves the card of `a2a#default`'s default agent at `/.well-known/agent-card.json`. Default: true. */
  rootCard?: boolean;
  /** Host names, addresses and CIDR ranges that webhooks may reach although they are not public. */
  outboundAllow?: readonly string[];
  webhooks?: WebhookOptions;
  /** Serves `/metrics` without credentials. Default: it needs an admin's. */
  publicMetrics?: boolean;
  /** For processes that share a port: `/metrics` serves the sum of these, each from a daemon's `readMetrics`. */
  gatherMetrics?: () => Promise<MetricsSnapshot[]>;
  /** Makes a span for each run. Default: the global provider, which records nothing until an SDK is registered. */
  tracerProvider?: TracerProvider;
  /** Deletes a task, with its log and its place in the conversation, this long after it ends. Default: never. */
  retentionMs?: number;
  /**
   * For a host that freezes the process between requests, such as AWS Lambda. The daemon then takes on only the tasks
   * that requests ask about. Call `handBack` before each reply, and `runDueWork` on a schedule.
   */
  onDemand?: boolean;
  limits?: Partial<TaskLimits>;
  /** What tasks draw on. A gateway that serves this daemon shares it. Default: `createMemoryBudget()`. */
  memory?: MemoryBudget;
  timing?: Partial<TaskTiming>;
  /** Default: silent. */
  logger?: Logger;
}
