import cluster, { type Worker } from 'node:cluster';
import { once } from 'node:events';
import type { Logger } from '@a2a-gateway/gateway-core';
import type { Listening } from './listen.ts';
import { relayMetrics } from './worker-metrics.ts';

/** What a worker tells the primary when it has started, or could not. */
export type WorkerReport = { url: string; error?: undefined } | { error: string };

const restartDelayMs = 1000;

const liveWorkers = (): Worker[] =>
  Object.values(cluster.workers ?? {}).filter((worker): worker is Worker => worker?.isDead() === false);

export function killWorkers(): void {
  for (const worker of liveWorkers()) worker.process.kill('SIGKILL');
}

function fork(logger: Logger): Promise<string> {
  const worker = cluster.fork();
  relayMetrics(worker);
  return new Promise((resolve, reject) => {
    worker.on('message', (report: WorkerReport | { type: string }) => {
      if ('type' in report) return;
      if (report.error !== undefined) return reject(new Error(report.error));
      logger.info({ workerPid: worker.process.pid }, 'worker started');
      resolve(report.url);
    });
    worker.on('error', reject);
    worker.once('exit', (code, signal) => reject(new Error(`A worker ended while starting (${signal ?? code}).`)));
  });
}

/** Runs this program `count` times on one port. Each worker is a replica, so the others take over a dead one's tasks. */
export async function startWorkers(count: number, logger: Logger): Promise<Listening> {
  let stopping = false;
  async function close(): Promise<void> {
    stopping = true;
    const workers = liveWorkers();
    const exits = workers.map((worker) => once(worker.process, 'exit'));
    for (const worker of workers) worker.process.kill('SIGTERM');
    await Promise.all(exits);
  }

  function replace(): void {
    if (!stopping)
      fork(logger).catch((error: Error) => logger.error({ reason: error.message }, 'worker did not start'));
  }
  cluster.on('exit', (worker, code, signal) => {
    if (stopping) return;
    // The delay keeps a worker that cannot start, as when the database is down, from spinning.
    setTimeout(() => {
      if (!stopping) logger.warn({ workerPid: worker.process.pid, code, signal }, 'replacing a worker that ended');
      replace();
    }, restartDelayMs);
  });

  try {
    const [url = ''] = await Promise.all(Array.from({ length: count }, () => fork(logger)));
    return { url, close };
  } catch (error) {
    await close();
    throw error;
  }
}
