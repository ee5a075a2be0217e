/** The handler broke the contract. The message names the rule and the fix. */
export class ContractError extends Error {
  override readonly name = 'ContractError';
}

/** Waits for `work`, or throws a `ContractError` with this message once the time is up. */
export async function within<T>(timeoutMs: number, message: string, work: Promise<T>): Promise<T> {
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(() => late.reject(new ContractError(`${message} (waited ${timeoutMs} ms).`)), timeoutMs);
  try {
    return await Promise.race([work, late.promise]);
  } finally {
    clearTimeout(timer);
  }
}
