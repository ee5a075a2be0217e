import { isIPv6 } from 'node:net';
import type { ServerConfig } from './server.ts';
import type { Variables } from './variables.ts';

export interface GrpcConfig {
  port: number;
  /** The `host:port` that cards list. */
  publicAddress: string;
}

function publicHost({ host, options: { publicUrl } }: ServerConfig): string {
  if (publicUrl) return new URL(publicUrl).hostname;
  if (host === '0.0.0.0' || host === '::') return 'localhost';
  return isIPv6(host) ? `[${host}]` : host;
}

/** gRPC is off unless it has a port. */
export function readGrpc(variables: Variables, server: ServerConfig): GrpcConfig | undefined {
  const port = variables.integer('GATEWAY_GRPC_PORT', { max: 65_535 });
  const address = variables.parse(
    'GATEWAY_GRPC_PUBLIC_ADDRESS',
    'a host and port, such as grpc.example.com:443',
    (text) => (/^([\w.-]+|\[[\da-f:]+\]):\d{1,5}$/i.test(text) ? text : undefined),
  );
  if (port === undefined) return undefined;
  if (port === server.port) variables.problem('GATEWAY_GRPC_PORT must differ from GATEWAY_PORT.');
  return { port, publicAddress: address ?? `${publicHost(server)}:${port}` };
}
