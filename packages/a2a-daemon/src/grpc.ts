import { isIPv6 } from 'node:net';
import { promisify } from 'node:util';
import type { Admit } from '@a2a-gateway/gateway-core';
import { Server, ServerCredentials } from '@grpc/grpc-js';
import { type Daemon, servicesKey } from './daemon.ts';
import { addGrpcServices } from './protocol/grpc/grpc-service.ts';
import { GrpcStreams } from './protocol/grpc/grpc-streams.ts';
import { type GrpcLimits, resolveLimits } from './protocol/grpc/limits.ts';
import { Transfers } from './protocol/grpc/transfer.ts';

/** Settings for `startGrpcServer`. */
export interface GrpcServerOptions {
  daemon: Daemon;
  /** The gateway's or router's own, so that gRPC shares its sign-in, tenant rules and rate limit. */
  admit: Admit;
  /** Where callers reach the HTTP routes, which the extended card lists. */
  publicUrl: string;
  /** Default: 127.0.0.1. */
  host?: string;
  /** Default: a free port. */
  port?: number;
  /** Default: no TLS, for a proxy in front that has it. */
  credentials?: ServerCredentials;
  /** Default: gateway-core's. */
  limits?: Partial<GrpcLimits>;
}

/** A listening gRPC server. */
export interface GrpcServer {
  /** `host:port`, as it was bound. */
  address: string;
  port: number;
  /** Ends the streams, and gives other calls five seconds. Close the gateway first, so that tasks can finish. */
  close(): Promise<void>;
}

const closeTimeoutMs = 5_000;

/**
 * Serves A2A 1.0 and `Converse` over gRPC. Give the daemon `publicGrpcAddress` too, so that cards list it.
 *
 * @example
 * const grpc = await startGrpcServer({ daemon, admit: gateway.admit, publicUrl, port: 50051 });
 * // At shutdown: await daemon.drain(); await grpc.close(); await gateway.close();
 */
export async function startGrpcServer(options: GrpcServerOptions): Promise<GrpcServer> {
  const { daemon, admit, host = '127.0.0.1', credentials = ServerCredentials.createInsecure() } = options;
  const limits = resolveLimits(options.limits);
  const services = daemon[servicesKey];
  const { memory, logger } = services;
  const streams = new GrpcStreams(limits, memory);
  const transfers = new Transfers({ admit, memory, limits, logger });
  const server = new Server({
    interceptors: [transfers.interceptor],
    'grpc.max_receive_message_length': limits.bodyBytes,
    // Pings hold silent streams open through proxies, and find callers that are gone.
    'grpc.keepalive_time_ms': 15_000,
    'grpc.enable_channelz': 0,
  });
  const publicUrl = (): string => options.publicUrl.replace(/\/$/, '');
  addGrpcServices(server, { services, admit, publicUrl, limits, streams, transfers });
  const boundHost = isIPv6(host) ? `[${host}]` : host;
  const port = await promisify(server.bindAsync.bind(server))(`${boundHost}:${options.port ?? 0}`, credentials);
  return {
    address: `${boundHost}:${port}`,
    port,
    async close() {
      streams.endAll();
      const deadline = setTimeout(() => server.forceShutdown(), closeTimeoutMs);
      await new Promise((resolve) => server.tryShutdown(resolve));
      clearTimeout(deadline);
    },
  };
}
