import { lookup } from 'node:dns/promises';
import type { LookupFunction } from 'node:net';
import { isIP } from 'node:net';
import { DaemonError } from '@a2a-gateway/engine';
import { Agent } from 'undici';
import { allowHint } from './check-config.ts';
import type { OutboundPolicy } from './outbound-policy.ts';
import type { WebhookOptions } from './webhooks.ts';

export interface WebhookClient {
  /** Rejects unless the answer is 2xx. The error's message holds no path, header or body. */
  post(url: URL, request: { headers: Record<string, string>; body: string; signal: AbortSignal }): Promise<void>;
  close(): Promise<void>;
}

type Resolver = NonNullable<WebhookOptions['resolve']>;

/** Past this much of an answer, the connection is dropped rather than kept for reuse. */
const maxResponseBytes = 65_536;

const systemResolver: Resolver = async (host) => (await lookup(host, { all: true })).map(({ address }) => address);

/** The socket gets only addresses that were checked, so a second DNS answer cannot redirect it. */
function guardedLookup(resolve: Resolver, policy: OutboundPolicy): LookupFunction {
  async function allowedAddresses(host: string): Promise<{ address: string; family: number }[]> {
    const allowed = (await resolve(host)).filter((address) => policy.allowsAddress(host, address));
    if (allowed.length === 0) throw new DaemonError('invalid-request', `${host} has no public address. ${allowHint}`);
    return allowed.map((address) => ({ address, family: isIP(address) }));
  }
  return (host, _options, done) => {
    allowedAddresses(host).then(
      (addresses) => done(null, addresses),
      (error) => done(error, []),
    );
  };
}

export function createWebhookClient(policy: OutboundPolicy, options: WebhookOptions): WebhookClient {
  const { timeoutMs = 15_000, connectionsPerOrigin = 16, resolve = systemResolver } = options;
  const agent = new Agent({
    connections: connectionsPerOrigin,
    // HTTP/2 would put any number of requests on each connection.
    allowH2: false,
    // With `autoSelectFamily`, Node always asks the lookup for a list.
    connect: { lookup: guardedLookup(resolve, policy), autoSelectFamily: true, timeout: timeoutMs },
  });

  return {
    async post(url, { headers, body, signal }) {
      const deadline = AbortSignal.timeout(timeoutMs);
      const target = { origin: url.origin, path: url.pathname + url.search };
      const response = await agent
        .request({ ...target, method: 'POST', headers, body, signal: AbortSignal.any([signal, deadline]) })
        .catch((error: NodeJS.ErrnoException) => {
          if (error instanceof DaemonError) throw error;
          const cause = deadline.aborted ? `no answer within ${timeoutMs} ms` : error.message || error.code;
          throw new Error(`The request to ${url.host} failed: ${cause}`);
        });
      const { statusCode } = response;
      await response.body.dump({ limit: maxResponseBytes });
      if (statusCode < 300) return;
      throw new Error(`${url.host} answered ${statusCode}${statusCode < 400 ? '; redirects are not followed' : ''}.`);
    },
    close: () => agent.destroy(),
  };
}
