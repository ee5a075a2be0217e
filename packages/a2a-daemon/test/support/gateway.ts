import {
  createGateway,
  createLocalProvider,
  type Gateway,
  type GatewayOptions,
  signToken,
  type TokenGrant,
} from '@a2a-gateway/gateway-core';
import { createDaemon, type Daemon, type DaemonOptions, type Store } from '../../src/index.ts';
import { createScriptedHandler, type ScriptedHandler } from './scripted-handler.ts';
import { openTestStore } from './stores.ts';

export { createScriptedHandler, gate, type ScriptedHandler, type Step } from './scripted-handler.ts';

export const secret = 'a secret that only these tests use';

export interface TestGateway {
  url: string;
  store: Store;
  daemon: Daemon;
  gateway: Gateway;
  /** Serves every agent, unless `handlers` was passed. */
  handler: ScriptedHandler;
  /** Default: the caller `alice` in `a2a#acme`. Every test gateway accepts it. */
  token(grant?: Partial<TokenGrant>): Promise<string>;
  /** An agent's standard address, with its trailing slash. Default: the default agent of `a2a#acme`. */
  agentUrl(agentId?: string, part?: string): string;
  close(): Promise<void>;
}

/** A daemon behind a real gateway on loopback. A `store` that is passed in stays open after `close`. */
export async function startTestGateway(
  daemonOptions: Partial<DaemonOptions> = {},
  gatewayOptions: Partial<GatewayOptions> = {},
): Promise<TestGateway> {
  const store = daemonOptions.store ?? (await openTestStore());
  const handler = createScriptedHandler();
  const daemon = createDaemon({
    handlers: [handler],
    ...daemonOptions,
    timing: { shutdownGraceMs: 100, ...daemonOptions.timing },
    store,
  });
  const gateway = createGateway({ modules: [daemon], ...(await createLocalProvider({ secret })), ...gatewayOptions });
  const { url } = await gateway.listen();
  return {
    ...{ url, store, daemon, gateway, handler },
    token: (grant) => signToken({ subject: 'alice', partitions: ['a2a#acme'], ...grant }, { secret }),
    agentUrl: (agentId = daemonOptions.defaultAgentId ?? 'a2a-hermes-agent', part = 'acme') =>
      `${url}/a2a/${part}/agents/${encodeURIComponent(agentId)}/`,
    async close() {
      await gateway.close();
      if (!daemonOptions.store) await store.close();
    },
  };
}
