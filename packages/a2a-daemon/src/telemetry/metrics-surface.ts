import { setTimeout as sleep } from 'node:timers/promises';
import { DaemonError, type Engine } from '@a2a-gateway/engine';
import { type EntryPoint, HttpError, type MemoryBudget } from '@a2a-gateway/gateway-core';
import type { Surface } from '../surface.ts';
import type { MetricsSnapshot } from './metrics.ts';
import type { Telemetry } from './telemetry.ts';

interface Sources {
  engine: Engine;
  telemetry: Telemetry;
  memory: MemoryBudget;
}

interface MetricsOptions {
  publicMetrics?: boolean;
  gatherMetrics?: () => Promise<MetricsSnapshot[]>;
}

const storeWaitMs = 2_000;

/** The other metrics matter most while the database is away, so a scrape neither fails nor waits long for it. */
async function countApprovals(engine: Engine): Promise<number | undefined> {
  try {
    return await Promise.race([engine.countPendingApprovals(), sleep(storeWaitMs, undefined, { ref: false })]);
  } catch (error) {
    if (DaemonError.is(error, 'unavailable')) return undefined;
    throw error;
  }
}

export async function readMetrics(
  { engine, telemetry, memory }: Sources,
  openStreams: number,
): Promise<MetricsSnapshot> {
  const [metrics, pendingApprovals] = await Promise.all([telemetry.metrics(), countApprovals(engine)]);
  return metrics.read({
    openStreams,
    pendingApprovals,
    budgetBytes: memory.bytes,
    heldBytes: memory.heldBytes(),
    poolMembers: engine.poolMembers(),
  });
}

export function metricsSurface(sources: Sources, { publicMetrics = false, gatherMetrics }: MetricsOptions): Surface {
  const metrics: EntryPoint = async (_request, response, { principal, openStreams }) => {
    if (!publicMetrics && principal?.role !== 'admin') throw new HttpError(403, 'Metrics need an admin token.');
    const snapshots = gatherMetrics ? await gatherMetrics() : [await readMetrics(sources, openStreams())];
    const { contentType, text } = await (await sources.telemetry.metrics()).render(snapshots);
    response.writeHead(200, { 'Content-Type': contentType, 'Cache-Control': 'no-store' }).end(text);
  };
  return {
    entryPoints: { metrics },
    routes: [{ path: '/metrics', methods: ['GET'], entryPoint: 'metrics', auth: !publicMetrics, core: true }],
  };
}
