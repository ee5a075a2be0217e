import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Random } from './random.ts';

export interface WebhookReceiver {
  urlFor(name: string): string;
  /** The bodies that were taken for a task, oldest first. */
  received(name: string): string[];
  close(): Promise<void>;
}

/** Starts a receiver on loopback that turns one delivery in twenty away. */
export async function startWebhookReceiver(seed: number): Promise<WebhookReceiver> {
  const random = new Random(seed, 'webhooks');
  const bodies = new Map<string, string[]>();
  const received = (name: string): string[] => bodies.get(name) ?? [];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    const name = request.url?.slice(1) ?? '';
    const takes = body !== undefined && !random.percent(5);
    if (takes) bodies.set(name, [...received(name), body]);
    response.writeHead(takes ? 204 : 503).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    urlFor: (name) => `http://127.0.0.1:${port}/${name}`,
    received,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
