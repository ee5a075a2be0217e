/**
 * Calls code that is not ours, and stops waiting for it after `ms` or when `signal` aborts, whether or not it heeds
 * the signal that it is given.
 */
export async function withDeadline<T>(
  { ms, signal, late }: { ms: number; signal?: AbortSignal; late(): Error },
  call: (signal: AbortSignal) => T | Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const calling = new AbortController();
  const givenUp = Promise.withResolvers<never>();
  const giveUp = (reason: unknown): void => {
    givenUp.reject(reason);
    calling.abort(reason);
  };
  const onAbort = (): void => giveUp(signal?.reason);
  const timer = setTimeout(() => giveUp(late()), ms);
  signal?.addEventListener('abort', onAbort);
  try {
    return await Promise.race([call(calling.signal), givenUp.promise]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', onAbort);
  }
}
