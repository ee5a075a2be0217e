import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createLogger } from '@a2a-gateway/gateway-core';
import { type App, compose } from '../compose/compose.ts';
import { type Config, loadConfig } from '../config/config.ts';
import { ConfigError } from '../config/config-error.ts';
import type { Env } from '../config/env-file.ts';

/** The app, behind a loopback port to which HTTP events are sent as real requests. */
export interface LambdaApp extends App {
  port: number;
  publicUrl: string | undefined;
}

function problemsOf({ database, auth }: Config): string[] {
  const reason = 'on Lambda, which keeps no files';
  return [
    ...(database.backend === 'embedded' ? [`db_backend=dynamodb or DATABASE_URL must be set ${reason}.`] : []),
    ...(auth.provider === 'local' && !auth.options.secret ? [`JWT_SECRET_KEY must be set ${reason}.`] : []),
  ];
}

export async function startApp(env: Env): Promise<LambdaApp> {
  const config = await loadConfig(env);
  const problems = problemsOf(config);
  if (problems.length > 0) throw new ConfigError(problems);
  const { server, daemon, warnings } = config;
  const logger = createLogger({ level: server.logLevel, destination: process.stdout });
  for (const warning of warnings) logger.warn({}, warning);

  // The loopback hop is one more proxy.
  const given = server.options.trustProxy ?? 0;
  const trustProxy = Array.isArray(given) ? ['loopback', ...given] : Number(given) + 1;
  const app = await compose(
    {
      ...config,
      server: { ...server, options: { ...server.options, trustProxy } },
      daemon: { ...daemon, onDemand: true },
    },
    logger,
  );
  // Not `gateway.listen`, which would put this private address in links.
  const listener = createServer(app.gateway.app).listen(0, '127.0.0.1').unref();
  await once(listener, 'listening');
  return { ...app, port: (listener.address() as AddressInfo).port, publicUrl: server.options.publicUrl };
}
