import type { DaemonOptions } from '@a2a-gateway/a2a-daemon';
import type { GatewayOptions } from '@a2a-gateway/gateway-core';
import type { McpOptions } from '@a2a-gateway/protocol-mcp';
import type { RedirectOptions } from '../console/redirect-sign-in.ts';
import { readAgents } from './agents.ts';
import { type AuthConfig, readAuth } from './auth.ts';
import { type DatabaseConfig, readDatabase } from './database.ts';
import { readEncryptionKeys } from './encryption.ts';
import type { Env } from './env-file.ts';
import { type GrpcConfig, readGrpc } from './grpc.ts';
import { readRateLimit, readRequestLimits, readRetention, readTaskLimits, readTiming } from './limits.ts';
import { readMcp } from './mcp.ts';
import { readOutbound } from './outbound.ts';
import { readRedirectSignIn } from './redirect-sign-in.ts';
import { readServer, type ServerConfig } from './server.ts';
import { readTracing, type TracingConfig } from './telemetry.ts';
import { Variables } from './variables.ts';

/** The whole of the app's configuration. Each variable is described in docs/configuration.md. */
export interface Config {
  server: ServerConfig;
  grpc?: GrpcConfig;
  auth: AuthConfig;
  redirectSignIn?: RedirectOptions;
  database: DatabaseConfig;
  /** Passed to `createGateway`. */
  requests: Pick<GatewayOptions, 'limits' | 'rateLimit' | 'loginLimit'>;
  /** Passed to `createDaemon`. */
  daemon: Omit<DaemonOptions, 'store' | 'logger'>;
  /** Passed to `createMcpModule`. */
  mcp: Pick<McpOptions, 'oauth' | 'waitMs'>;
  /** The size of the memory budget. Default: from the heap. */
  memoryBytes?: number;
  tracing?: TracingConfig;
  /** To be logged once, at start. */
  warnings: string[];
  /** Variables that are set, and that only SilvaEngine has a use for. */
  ignored: string[];
}

const withoutEffect = [
  'A2A_STREAM_TIMEOUT',
  'A2A_STREAMING_ENABLED',
  'GATEWAY_DISPATCH_WORKERS',
  'GATEWAY_RATE_LIMIT_BACKEND',
  'GATEWAY_RATE_LIMIT_TABLE',
  'GATEWAY_TASK_BACKEND',
  'GATEWAY_TASK_TABLE',
  'GATEWAY_TASK_TTL',
];

/** Validates an environment, and throws a `ConfigError` that lists every problem. It opens no database and no port. */
export async function loadConfig(env: Env): Promise<Config> {
  const variables = new Variables(env);
  const server = readServer(variables);
  const grpc = readGrpc(variables, server);
  const auth = await readAuth(variables);
  const config: Config = {
    server,
    grpc,
    auth,
    redirectSignIn: readRedirectSignIn(variables, auth),
    database: readDatabase(variables),
    requests: {
      limits: readRequestLimits(variables),
      rateLimit: readRateLimit(variables),
      loginLimit: { limit: variables.integer('GATEWAY_LOGIN_LIMIT') ?? 10 },
    },
    daemon: {
      ...(await readAgents(variables)),
      ...readOutbound(variables),
      encryptionKeys: readEncryptionKeys(variables),
      limits: readTaskLimits(variables),
      timing: readTiming(variables),
      retentionMs: readRetention(variables),
      publicGrpcAddress: grpc?.publicAddress,
      publicMetrics: variables.flag('GATEWAY_METRICS_PUBLIC'),
    },
    mcp: readMcp(variables, auth),
    memoryBytes: variables.integer('GATEWAY_MEMORY_BUDGET_BYTES', { min: 1024 * 1024 }),
    tracing: readTracing(variables),
    warnings: variables.warnings,
    ignored: withoutEffect.filter((name) => variables.nameOf(name)),
  };
  if (config.server.workers > 1 && config.database.backend === 'embedded') {
    variables.problem('GATEWAY_WORKERS must be 1 with the embedded database. Set DATABASE_URL to use several.');
  }
  variables.check();
  return config;
}
