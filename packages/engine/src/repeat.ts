import { DaemonError } from './daemon-error.ts';
import type { Logger } from './logger.ts';

/** Runs `step` again and again, never twice at once. The returned function stops it and waits for the last run. */
export function repeat(everyMs: number, step: () => Promise<void>, logger: Logger): () => Promise<void> {
  let running: Promise<void> | undefined;
  const timer = setInterval(() => {
    running ??= step()
      .catch((error: unknown) => {
        // The scheduler reports an outage once, for everyone.
        if (!DaemonError.is(error, 'unavailable')) logger.error({ err: error }, 'Background work failed');
      })
      .finally(() => {
        running = undefined;
      });
  }, everyMs).unref();
  return async () => {
    clearInterval(timer);
    await running;
  };
}
