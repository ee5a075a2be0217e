import { createDaemon, type Daemon } from '@a2a-gateway/a2a-daemon';
import {
  createGateway,
  createMemoryBudget,
  type Gateway,
  type GatewayModule,
  type Logger,
  loadManifest,
} from '@a2a-gateway/gateway-core';
import { createMcpModule } from '@a2a-gateway/protocol-mcp';
import { createOpenAiModule } from '@a2a-gateway/protocol-openai';
import type { Config } from '../config/config.ts';
import { approvalUrl, consoleModule } from '../console/console-module.ts';
import { version } from '../version.ts';
import { openStore } from './open-store.ts';
import { createSignIn } from './sign-in.ts';

/** A gateway that is ready for requests, and is not yet listening. */
export interface App {
  gateway: Gateway;
  daemon: Daemon;
  /** Exports the spans that have ended. */
  flush(): Promise<void>;
  /** Drains the tasks, then closes the gateway and the database. */
  close(): Promise<void>;
}

/** Puts the packages together. It opens no port and handles no signal, so any kind of entry can use it. */
export async function compose(config: Config, logger: Logger): Promise<App> {
  const { server, requests } = config;
  // Closes in reverse order: at shutdown, or at once if a later step throws.
  await using opened = new AsyncDisposableStack();

  const tracing = config.tracing && (await (await import('./start-tracing.ts')).startTracing(config.tracing, logger));
  opened.defer(() => tracing?.close());
  const store = await openStore(config.database, server.dataDirectory, logger);
  opened.defer(() => store.close());
  const signIn = await createSignIn(config, store, logger);

  let listeningUrl: string | undefined;
  const publicUrl = server.options.publicUrl ?? ((): string | undefined => listeningUrl);
  const memory = createMemoryBudget({ bytes: config.memoryBytes });
  const daemon = createDaemon({
    ...config.daemon,
    memory,
    publicUrl,
    tracerProvider: tracing?.provider,
    store,
    logger,
  });
  let closeModules = (): Promise<void> => daemon.close();
  opened.defer(() => closeModules());
  const modules: GatewayModule[] = [
    daemon,
    consoleModule({ password: signIn.login !== undefined, redirect: config.redirectSignIn }),
    daemon.guardStreams(createMcpModule({ ...config.mcp, engine: daemon.engine, approvalUrl, version })),
    daemon.guardStreams(createOpenAiModule({ engine: daemon.engine, approvalUrl })),
  ];

  const gateway = createGateway({
    ...server.options,
    ...requests,
    ...signIn,
    authenticate: [daemon.authenticate, signIn.authenticate],
    modules,
    logger,
    manifest: server.manifestFile ? await loadManifest(server.manifestFile, { modules, logger }) : undefined,
    rateLimit: requests.rateLimit && { ...requests.rateLimit, counter: store.exclusive ? undefined : store.countRate },
  });
  closeModules = () => gateway.close();

  const listen: Gateway['listen'] = async (address) => {
    const listening = await gateway.listen(address);
    listeningUrl = listening.url;
    return listening;
  };
  const running = opened.move();
  return {
    gateway: { ...gateway, listen },
    daemon,
    flush: async () => tracing?.flush(),
    close: () => running.disposeAsync(),
  };
}
