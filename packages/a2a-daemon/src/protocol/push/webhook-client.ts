import { lookup } from 'node:dns/promises';
import type { LookupFunction } from 'node:net';
import { isIP } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { DaemonError } from '@a2a-gateway/engine';
import type { MemoryBudget } from '@a2a-gateway/gateway-core';
import { Agent } from 'undici';
import { Turns } from '../turns.ts';
import { allowHint } from './check-config.ts';
import type { OutboundPolicy } from './outbound-policy.ts';
import type { WebhookOptions } from './webhook-options.ts';

export interface WebhookRequest {
  url: URL;
  partition: string;
  /** Called once the request has its turn, so that those that wait hold no body. */
  build(): { headers: Record<string, string>; body: Buffer };
  signal: AbortSignal;
}

export interface WebhookClient {
  /** Rejects unless the answer is 2xx. The error's message holds no path, header or body. */
  post(request: WebhookRequest): Promise<void>;
  close(): Promise<void>;
}

type Resolver = NonNullable<WebhookOptions['resolve']>;

/** Past this much of an answer, the connection is dropped rather than kept for reuse. */
const maxResponseBytes = 65_536;
/** A body up to this size never waits for memory, so that an approver is still told when a partition is full. */
const smallBodyBytes = 65_536;
/** A tenant can name any number of origins. It may have as many requests open as would fill this many. */
const originsPerPartition = 16;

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

export function createWebhookClient(
  policy: OutboundPolicy,
  memory: MemoryBudget,
  options: WebhookOptions,
): WebhookClient {
  const { timeoutMs = 15_000, connectionsPerOrigin = 16, resolve = systemResolver } = options;
  const toOrigin = new Turns(connectionsPerOrigin);
  const ofPartition = new Turns(connectionsPerOrigin * originsPerPartition);
  const building = new Turns(1);
  const agent = new Agent({
    // HTTP/2 would put any number of requests on each connection.
    allowH2: false,
    // With `autoSelectFamily`, Node always asks the lookup for a list.
    connect: { lookup: guardedLookup(resolve, policy), autoSelectFamily: true, timeout: timeoutMs },
  });

  /** A body can be as large as an answer, so a partition builds one on each pass of the event loop. */
  async function buildInTurn({ partition, build, signal }: WebhookRequest): Promise<ReturnType<typeof build>> {
    using _turn = await building.take(partition, partition, signal);
    // It also lets undici free the connection of the request before.
    await setImmediate();
    return build();
  }

  async function statusOf(request: WebhookRequest): Promise<number> {
    const { url, partition, signal } = request;
    using _origin = await toOrigin.take(url.origin, partition, signal);
    using _partition = await ofPartition.take(partition, partition, signal);
    const { headers, body } = await buildInTurn(request);
    const hold =
      body.length > smallBodyBytes ? memory.tryHold(partition, body.length) : memory.hold(partition, body.length);
    if (!hold) throw new Error('its partition has no room in memory for the body');
    try {
      const target = { origin: url.origin, path: url.pathname + url.search };
      const response = await agent.request({ ...target, method: 'POST', headers, body, signal });
      await response.body.dump({ limit: maxResponseBytes });
      return response.statusCode;
    } finally {
      hold.release();
    }
  }

  return {
    async post(request) {
      const { host } = request.url;
      const deadline = AbortSignal.timeout(timeoutMs);
      const signal = AbortSignal.any([request.signal, deadline]);
      const status = await statusOf({ ...request, signal }).catch((error: NodeJS.ErrnoException) => {
        if (DaemonError.is(error)) throw error;
        const cause = deadline.aborted ? `no answer within ${timeoutMs} ms` : error.message || error.code;
        throw new Error(`The request to ${host} failed: ${cause}`);
      });
      if (status < 300) return;
      throw new Error(`${host} answered ${status}${status < 400 ? '; redirects are not followed' : ''}.`);
    },
    close: () => agent.destroy(),
  };
}
