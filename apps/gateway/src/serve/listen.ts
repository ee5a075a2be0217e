import type { Logger } from '@a2a-gateway/gateway-core';
import { compose } from '../compose/compose.ts';
import type { Config } from '../config/config.ts';
import { messageOf } from '../config/config-error.ts';

/** A gateway that takes requests. */
export interface Listening {
  url: string;
  close(): Promise<void>;
}

/** Serves in this process. */
export async function listen(config: Config, logger: Logger): Promise<Listening> {
  const { host, port } = config.server;
  const app = await compose(config, logger);
  try {
    const { url } = await app.gateway.listen({ host, port });
    return { url, close: app.close };
  } catch (error) {
    await app.close();
    throw new Error(`Could not listen on ${host}:${port} (${messageOf(error)}). Change GATEWAY_HOST or GATEWAY_PORT.`);
  }
}
