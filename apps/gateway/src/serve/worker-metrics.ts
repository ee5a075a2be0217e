import cluster, { type Worker } from 'node:cluster';
import { randomUUID } from 'node:crypto';
import { on } from 'node:events';
import type { MetricsSnapshot } from '@a2a-gateway/a2a-daemon';

// Workers share a port, so a scrape reaches any one of them. It asks the primary, which asks them all.

interface Message {
  type?: 'gather-metrics' | 'read-metrics' | 'metrics';
  id?: string;
  snapshots?: MetricsSnapshot[];
}

type Peer = Pick<Worker, 'send'> & NodeJS.EventEmitter;

/** Longer than a worker waits for the database, and shorter than Prometheus' default timeout. */
const workerWaitMs = 4_000;

function send(peer: Peer, message: Message): void {
  // With a callback, a channel that has just closed raises no `error` event.
  peer.send(message, () => {});
}

async function ask(peer: Peer, type: Message['type'], waitMs: number): Promise<MetricsSnapshot[]> {
  const id = randomUUID();
  const messages = on(peer, 'message', { signal: AbortSignal.timeout(waitMs) }) as AsyncIterable<[Message]>;
  send(peer, { type, id });
  for await (const [message] of messages) if (message.id === id) return message.snapshots ?? [];
  return [];
}

function answer(peer: Peer, type: Message['type'], read: () => Promise<MetricsSnapshot[]>): void {
  peer.on('message', async (message: Message) => {
    if (message.type === type) send(peer, { type: 'metrics', id: message.id, snapshots: await read().catch(() => []) });
  });
}

/** In the primary. A worker that does not answer is left out. */
export function relayMetrics(asking: Worker): void {
  answer(asking, 'gather-metrics', async () => {
    const workers = Object.values(cluster.workers ?? {}).filter((worker) => worker !== undefined);
    const answers = await Promise.allSettled(workers.map((worker) => ask(worker, 'read-metrics', workerWaitMs)));
    return answers.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  });
}

/** In a worker. Its series get a label of their own, since a plain sum would drop whenever a worker is replaced. */
export function offerMetrics(self: Worker, read: () => Promise<MetricsSnapshot>): void {
  answer(self, 'read-metrics', async () => [
    (await read()).map((metric) => ({
      ...metric,
      values: metric.values.map((value) => ({ ...value, labels: { ...value.labels, worker: self.id } })),
    })),
  ]);
}

/** In a worker: every worker's metrics. */
export function gatherMetrics(self: Worker): Promise<MetricsSnapshot[]> {
  return ask(self, 'gather-metrics', 2 * workerWaitMs);
}
