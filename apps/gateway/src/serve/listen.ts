import cluster from 'node:cluster';
import type { Logger } from '@a2a-gateway/gateway-core';
import { compose } from '../compose/compose.ts';
import type { Config } from '../config/config.ts';
import { messageOf } from '../config/config-error.ts';
import { listenGrpc } from './listen-grpc.ts';
import { gatherMetrics, offerMetrics } from './worker-metrics.ts';

/** A gateway that takes requests. */
export interface Listening {
  url: string;
  close(): Promise<void>;
}

/** Serves in this process. */
export async function listen(config: Config, logger: Logger): Promise<Listening> {
  const { host, port } = config.server;
  const { worker } = cluster;
  const daemon = { ...config.daemon, gatherMetrics: worker && (() => gatherMetrics(worker)) };
  const app = await compose({ ...config, daemon }, logger);
  if (worker) offerMetrics(worker, () => app.daemon.readMetrics(app.gateway.openStreams()));
  const { url } = await app.gateway.listen({ host, port }).catch(async (error: unknown) => {
    await app.close();
    throw new Error(`Could not listen on ${host}:${port} (${messageOf(error)}). Change GATEWAY_HOST or GATEWAY_PORT.`);
  });
  return { url, close: await listenGrpc(config, app, url) };
}
