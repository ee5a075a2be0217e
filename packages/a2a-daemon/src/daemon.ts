import { type Access, createEngine, type Engine, type Tasks } from '@a2a-gateway/engine';
import { type Authenticator, createMemoryBudget, type GatewayModule, type Logger } from '@a2a-gateway/gateway-core';
import { AccessGuard } from './access-guard.ts';
import { graphqlSurface } from './compat/graphql/graphql-surface.ts';
import { type DispatchOptions, dispatch, type RpcResponse } from './compat/silvaengine/dispatch.ts';
import { silvaEngineSurface } from './compat/silvaengine/silvaengine-surface.ts';
import { type DaemonOptions, type SurfaceName, surfaceNames } from './daemon-options.ts';
import { keySignIn } from './key-sign-in.ts';
import { operatorSurface } from './operator/operator-surface.ts';
import { cardSurface } from './protocol/cards/card-surface.ts';
import { Cards } from './protocol/cards/cards.ts';
import { createWebhooks } from './protocol/push/webhooks.ts';
import type { Services } from './protocol/services.ts';
import { standardSurface } from './protocol/standard-surface.ts';
import type { Surface } from './surface.ts';
import type { MetricsSnapshot } from './telemetry/metrics.ts';
import { metricsSurface, readMetrics } from './telemetry/metrics-surface.ts';
import { createTelemetry } from './telemetry/telemetry.ts';

/** @internal Where a daemon keeps its services, for the gRPC server. */
export const servicesKey: unique symbol = Symbol('services');

/** The A2A routes and the engine behind them, as a module for `createGateway` or `createRouter`. */
export interface Daemon extends GatewayModule {
  /** @internal */
  readonly [servicesKey]: Services & { guard: AccessGuard };
  /** For a binding of your own, or to manage agents and keys from code. */
  readonly engine: Engine;
  /** Tasks as this principal may use them. The principal is taken as verified, and must list the partition. */
  tasks(access: Access): Tasks;
  /**
   * Answers a JSON-RPC request to `/{ep}/a2a` without HTTP, in any dialect. It cannot stream, and it takes it on trust
   * that the principal may use the partition.
   */
  dispatch(access: Access, request: unknown, options: DispatchOptions): Promise<RpcResponse>;
  /** Accepts the daemon's API keys. List it first in the gateway's `authenticate`. */
  authenticate: Authenticator;
  /** The same module, closed to suspended tenants, and with event streams that end when their API key is revoked. */
  guardStreams(module: GatewayModule): GatewayModule;
  ready(): Promise<void>;
  drain(): Promise<void>;
  /** With `onDemand`: carries on due tasks, sends due webhooks and deletes old tasks, until done or the deadline. */
  runDueWork(deadline: AbortSignal): Promise<void>;
  /**
   * With `onDemand`: leaves every task for another process, each once it can be picked up again or at the deadline,
   * and ends all subscriptions. The daemon stays usable.
   */
  handBack(deadline: AbortSignal): Promise<void>;
  /** For `gatherMetrics`. Pass the gateway's `openStreams()`. */
  readMetrics(openStreams: number): Promise<MetricsSnapshot>;
  /** Drains, then releases the handlers. The store stays open. */
  close(): Promise<void>;
}

const silent: Logger = { debug() {}, info() {}, warn() {}, error() {} };

function checkSurfaces(names: readonly SurfaceName[] = surfaceNames): SurfaceName[] {
  const unknown = names.find((name) => !surfaceNames.includes(name));
  if (unknown === undefined) return surfaceNames.filter((name) => names.includes(name));
  throw new TypeError(`There is no surface "${unknown}". Choose from ${surfaceNames.join(', ')}.`);
}

/**
 * Starts the task engine, which at once begins to recover tasks that other processes left.
 *
 * @example
 * const daemon = createDaemon({ store, handlers: [buyer], surfaces: ['a2a', 'cards'] });
 * app.use('/ai', createRouter({ modules: [daemon], authenticate }));
 */
export function createDaemon(options: DaemonOptions): Daemon {
  const { logger = silent, memory = createMemoryBudget() } = options;
  const served = checkSurfaces(options.surfaces);
  const webhooks = createWebhooks(options, memory);
  const telemetry = createTelemetry(options, logger);
  const cards = new Cards(() => engine.agents, options);
  const engine: Engine = createEngine({ ...options, memory, webhooks, observer: telemetry.observer });
  const services: Services = { engine, cards, webhooks, memory, logger };
  const guard = new AccessGuard(engine);
  const surfacesOf: Record<SurfaceName, () => Surface> = {
    operator: () => operatorSurface(services),
    graphql: () => graphqlSurface(services),
    a2a: () => standardSurface(services),
    silvaengine: () => silvaEngineSurface(services),
    cards: () => cardSurface(engine.agents, cards),
    metrics: () => metricsSurface({ engine, telemetry, memory }, options),
  };
  const surfaces = served.map((name) => surfacesOf[name]());
  return {
    [servicesKey]: { ...services, guard },
    name: 'a2a',
    aliases: ['a2a_daemon_engine'],
    engine,
    memory,
    authenticate: keySignIn(engine.keys),
    entryPoints: guard.entryPoints(Object.assign({}, ...surfaces.map(({ entryPoints }) => entryPoints))),
    routes: surfaces.flatMap(({ routes }) => routes),
    guardStreams: (module) => ({ ...module, entryPoints: guard.entryPoints(module.entryPoints) }),
    tasks: engine.tasks,
    dispatch: ({ principal, ...access }, request, dispatchOptions) =>
      dispatch(services, { ...access, principal: { ...principal, partitions: ['*'] } }, request, dispatchOptions),
    ready: engine.ready,
    drain: engine.drain,
    runDueWork: engine.runDueWork,
    handBack: engine.handBack,
    readMetrics: (openStreams) => readMetrics({ engine, telemetry, memory }, openStreams),
    async close() {
      await engine.drain();
      await Promise.all([webhooks.close(), engine.close()]);
    },
  };
}
