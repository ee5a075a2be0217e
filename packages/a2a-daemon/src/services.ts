import type { PushSender } from '@a2a-gateway/engine';
import { AgentRegistry, Catalog, defaultLimits, defaultTiming, TaskEngine, type TaskLimits } from '@a2a-gateway/engine';
import type { Store } from '@a2a-gateway/engine/store';
import { createMemoryBudget, type GatewayModule, type Logger, type MemoryBudget } from '@a2a-gateway/gateway-core';
import type { DaemonOptions } from './daemon-options.ts';
import { Cards } from './protocol/cards/cards.ts';
import { createWebhooks, type Webhooks } from './protocol/push/webhooks.ts';
import { createTelemetry, type Telemetry } from './telemetry/telemetry.ts';

/** What the bindings are built on. */
export interface Services {
  engine: TaskEngine;
  agents: AgentRegistry;
  catalog: Catalog;
  cards: Cards;
  webhooks: Webhooks;
  telemetry: Telemetry;
  store: Store;
  limits: TaskLimits;
  memory: MemoryBudget;
  logger: Logger;
}

/** One binding's share of the daemon's module. */
export type Surface = Pick<GatewayModule, 'entryPoints' | 'routes'>;

const silent: Logger = { debug() {}, info() {}, warn() {}, error() {} };

function withDefaults<T extends object>(defaults: T, given: Partial<T> = {}): T {
  return { ...defaults, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
}

export function createServices(options: DaemonOptions, sendPush?: PushSender): Services {
  const { store, handlers, sharedBackendPartitions, settings = {}, logger = silent } = options;
  const agents = new AgentRegistry({
    ...{ store, handlers, sharedBackendPartitions, settings, logger },
    builtInAgents: options.agents ?? [],
    defaultAgentId: options.defaultAgentId ?? 'a2a-hermes-agent',
  });
  const limits = withDefaults(defaultLimits, options.limits);
  const timing = withDefaults(defaultTiming, options.timing);
  const memory = options.memory ?? createMemoryBudget();
  const cards = new Cards(agents, options);
  const webhooks = createWebhooks(options, memory);
  const telemetry = createTelemetry(options, logger);
  const engine = new TaskEngine({
    store,
    agents,
    sendPush: sendPush ?? webhooks.send,
    observer: telemetry.observer,
    limits,
    timing,
    retentionMs: options.retentionMs,
    onDemand: options.onDemand,
    logger,
  });
  return {
    engine,
    agents,
    catalog: new Catalog(store, agents, webhooks.checkUrl),
    cards,
    webhooks,
    telemetry,
    store,
    limits,
    memory,
    logger,
  };
}
