import { setTimeout as sleep } from 'node:timers/promises';
import { DaemonError } from '@a2a-gateway/engine';
import type { Store } from '@a2a-gateway/engine/store';
import { type EntryPoint, HttpError } from '@a2a-gateway/gateway-core';
import type { DaemonOptions } from '../daemon-options.ts';
import type { Services, Surface } from '../services.ts';
import type { MetricsSnapshot } from './telemetry.ts';

const storeWaitMs = 2_000;

/** The other metrics matter most while the database is away, so a scrape neither fails nor waits long for it. */
async function countApprovals(store: Store): Promise<number | undefined> {
  try {
    return await Promise.race([store.log.countPendingApprovals(), sleep(storeWaitMs, undefined, { ref: false })]);
  } catch (error) {
    if (DaemonError.is(error, 'unavailable')) return undefined;
    throw error;
  }
}

export async function readMetrics(
  { store, telemetry, memory }: Services,
  openStreams: number,
): Promise<MetricsSnapshot> {
  const [metrics, pendingApprovals] = await Promise.all([telemetry.metrics(), countApprovals(store)]);
  return metrics.read({ openStreams, pendingApprovals, budgetBytes: memory.bytes, heldBytes: memory.heldBytes() });
}

export function metricsSurface(services: Services, { publicMetrics = false, gatherMetrics }: DaemonOptions): Surface {
  const metrics: EntryPoint = async (_request, response, { principal, openStreams }) => {
    if (!publicMetrics && principal?.role !== 'admin') throw new HttpError(403, 'Metrics need an admin token.');
    const snapshots = gatherMetrics ? await gatherMetrics() : [await readMetrics(services, openStreams())];
    const { contentType, text } = await (await services.telemetry.metrics()).render(snapshots);
    response.writeHead(200, { 'Content-Type': contentType, 'Cache-Control': 'no-store' }).end(text);
  };
  return {
    entryPoints: { metrics },
    routes: [{ path: '/metrics', methods: ['GET'], entryPoint: 'metrics', auth: !publicMetrics, core: true }],
  };
}
