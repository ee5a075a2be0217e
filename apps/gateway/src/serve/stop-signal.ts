/** A package manager passes on the Ctrl-C that the terminal has already delivered. */
const echoWindowMs = 200;

/** Resolves at SIGTERM or Ctrl-C. A second Ctrl-C ends the process at once, which loses no accepted task. */
export function stopSignal({ beforeForcedExit }: { beforeForcedExit?: () => void } = {}): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  let interruptedAt: number | undefined;
  process.on('SIGTERM', () => resolve());
  process.on('SIGINT', () => {
    if (interruptedAt === undefined) {
      interruptedAt = performance.now();
      process.stderr.write('\nStopping: running tasks get time to finish. Press Ctrl-C again to stop at once.\n');
      resolve();
    } else if (performance.now() - interruptedAt > echoWindowMs) {
      beforeForcedExit?.();
      process.exit(130);
    }
  });
  return promise;
}
