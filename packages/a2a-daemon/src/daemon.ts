import type { Access } from '@a2a-gateway/engine';
import { ApiKeys } from '@a2a-gateway/engine';
import type { Authenticator, GatewayModule } from '@a2a-gateway/gateway-core';
import { graphqlSurface } from './compat/graphql/graphql-surface.ts';
import { type DispatchOptions, dispatch, type RpcResponse } from './compat/silvaengine/dispatch.ts';
import { silvaEngineSurface } from './compat/silvaengine/silvaengine-surface.ts';
import type { DaemonOptions } from './daemon-options.ts';
import { KeySignIn } from './key-sign-in.ts';
import { operatorSurface } from './operator/operator-surface.ts';
import { cardSurface } from './protocol/cards/card-surface.ts';
import { standardSurface } from './protocol/standard-surface.ts';
import { createServices, type Services, type Surface } from './services.ts';
import { metricsSurface, readMetrics } from './telemetry/metrics-surface.ts';
import type { MetricsSnapshot } from './telemetry/telemetry.ts';

/** @internal Where a daemon keeps its services, for the gRPC server. */
export const servicesKey: unique symbol = Symbol('services');

/** The A2A routes and the engine behind them, as a module for `createGateway` or `createRouter`. */
export interface Daemon extends GatewayModule {
  /** @internal */
  readonly [servicesKey]: Services & { keySignIn: KeySignIn };
  /**
   * Answers a JSON-RPC request to `/{ep}/a2a` without HTTP, in any dialect. It cannot stream, and it takes it on trust
   * that the principal may use the partition.
   */
  dispatch(access: Access, request: unknown, options: DispatchOptions): Promise<RpcResponse>;
  /** Accepts the daemon's API keys. List it first in the gateway's `authenticate`. */
  authenticate: Authenticator;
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

/** Starts the task engine, which at once begins to recover tasks that other processes left. */
export function createDaemon(options: DaemonOptions): Daemon {
  const services = createServices(options);
  const keys = new ApiKeys(services.store);
  const keySignIn = new KeySignIn(keys);
  const surfaces: Surface[] = [
    operatorSurface(services, keys),
    graphqlSurface(services),
    standardSurface(services),
    silvaEngineSurface(services),
    cardSurface(services),
    metricsSurface(services, options),
  ];
  const { engine, store } = services;
  return {
    [servicesKey]: { ...services, keySignIn },
    name: 'a2a',
    aliases: ['a2a_daemon_engine'],
    authenticate: keySignIn.authenticate,
    entryPoints: keySignIn.guardStreams(Object.assign({}, ...surfaces.map(({ entryPoints }) => entryPoints))),
    routes: surfaces.flatMap(({ routes }) => routes),
    dispatch: (access, request, dispatchOptions) => dispatch(services, access, request, dispatchOptions),
    memory: services.memory,
    ready: () => store.ping(),
    drain: () => engine.drain(),
    runDueWork: (deadline) => engine.runDueWork(deadline),
    handBack: (deadline) => engine.handBack(deadline),
    readMetrics: (openStreams) => readMetrics(services, openStreams),
    async close() {
      await engine.drain();
      await services.webhooks.close();
      await Promise.all(options.handlers.map((handler) => handler.close?.()));
    },
  };
}
