import { DaemonError } from '@a2a-gateway/engine';

// SQLSTATE classes for a lost connection, a conflict, exhausted resources, a shutdown and an I/O fault,
// and the code of a primary that has become a standby.
const passing = /^(08|40|53|57|58|25006|55P03)/;

export function sqlState(error: unknown): string | undefined {
  return error instanceof Error && 'severity' in error && 'code' in error ? String(error.code) : undefined;
}

/** Sorts a driver's error into "try again later" and a fault, and drops the query parameters that it carries. */
export function toStoreError(error: unknown): Error {
  const state = sqlState(error);
  const cause = new Error(error instanceof Error ? error.message || String(Reflect.get(error, 'code')) : String(error));
  if (state === undefined || passing.test(state)) {
    return new DaemonError('unavailable', 'The database is unavailable. Try again shortly.', { cause });
  }
  return Object.assign(cause, { code: state });
}
