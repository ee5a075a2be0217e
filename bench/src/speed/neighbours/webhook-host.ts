import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface WebhookHost {
  url: string;
  /** Resolves once that many deliveries were taken, at one path or at any. Throws after 30 seconds. */
  heard(count: number, path?: string): Promise<void>;
}

/** A receiver on loopback. It never answers at `/hangs`. */
export async function startWebhookHost(closing: AsyncDisposableStack): Promise<WebhookHost> {
  const paths: (string | undefined)[] = [];
  const events = new EventEmitter();
  const server = createServer((request, response) => {
    if (request.url === '/hangs') return;
    paths.push(request.url);
    response.end();
    events.emit('taken');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closing.defer(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async heard(count, path) {
      const signal = AbortSignal.timeout(30_000);
      while (paths.filter((taken) => taken === (path ?? taken)).length < count) await once(events, 'taken', { signal });
    },
  };
}
