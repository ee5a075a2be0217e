import cluster from 'node:cluster';
import { once } from 'node:events';
import { createLogger, type Logger } from '@a2a-gateway/gateway-core';
import { type Config, loadConfig } from '../config/config.ts';
import { messageOf } from '../config/config-error.ts';
import { readEnvironment } from '../config/env-file.ts';
import { announce } from './announce.ts';
import { listen } from './listen.ts';
import { stopSignal } from './stop-signal.ts';
import { killWorkers, startWorkers, type WorkerReport } from './workers.ts';

async function serveAsWorker(): Promise<void> {
  const report = (message: WorkerReport): Promise<unknown> => new Promise((sent) => process.send?.(message, sent));
  // Ctrl-C reaches the whole process group, and the primary decides what it means.
  process.on('SIGINT', () => {});
  try {
    const config = await loadConfig(readEnvironment());
    const { url, close } = await listen(config, createLogger({ level: config.server.logLevel }));
    // A service manager may signal the workers as well as the primary, which then signals them again.
    process.on('SIGTERM', () => {});
    await Promise.all([once(process, 'SIGTERM'), report({ url })]);
    await close();
  } catch (error) {
    await report({ error: messageOf(error) });
    process.exitCode = 1;
  }
}

function logNotices({ warnings, ignored }: Config, logger: Logger): void {
  for (const warning of warnings) logger.warn({}, warning);
  if (ignored.length > 0) logger.info({ variables: ignored }, 'these variables have no effect here');
}

/** Runs the gateway until it is told to stop. */
export async function serve(): Promise<void> {
  if (cluster.isWorker) return serveAsWorker();
  const config = await loadConfig(readEnvironment());
  const { workers, logLevel } = config.server;
  const logger = createLogger({ level: logLevel });
  logNotices(config, logger);

  // Set up first: a Ctrl-C in the middle of creating the embedded database would leave half of one.
  const stopped = stopSignal({ beforeForcedExit: killWorkers });
  const { url, close } = workers > 1 ? await startWorkers(workers, logger) : await listen(config, logger);
  try {
    await announce(url, config, logger);
    await stopped;
    logger.info({}, 'stopping');
  } finally {
    await close();
  }
  logger.info({}, 'stopped');
}
