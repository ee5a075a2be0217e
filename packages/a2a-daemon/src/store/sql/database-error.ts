import { DaemonError } from '@a2a-gateway/engine';

const readOnly = '25006';
const lockTimeout = '55P03';
// SQLSTATE classes for a lost connection, a conflict, exhausted resources, a shutdown and an I/O fault.
const passingStates = new RegExp(`^(08|40|53|57|58|${lockTimeout})`);
// What Node and the driver call a failure to reach the server: errno names, timeouts, TLS and the sign-in exchange.
const connectionCodes =
  /^(E[A-Z]+|EAI_\w+|57014|CANCEL_UNANSWERED)$|^(CONNECT|AUTH|SASL_|CHANNEL_|UNABLE_TO_|ERR_(SOCKET|STREAM)_)|TIMEOUT|TLS|SSL|CERT/;

export function sqlState(error: unknown): string | undefined {
  return error instanceof Error && 'severity' in error && 'code' in error ? String(error.code) : undefined;
}

/** Takes a driver's error, or what `toStoreError` made of it. */
export function isLockTimeout(error: unknown): boolean {
  const original = DaemonError.is(error, 'unavailable') ? error.cause : error;
  return Reflect.get(Object(original), 'code') === lockTimeout;
}

export function isReadOnly(error: unknown): boolean {
  return sqlState(error) === readOnly;
}

export function unavailable(cause: Error, state = 'unavailable'): DaemonError {
  return new DaemonError('unavailable', `The database is ${state}. Try again shortly.`, { cause });
}

/**
 * Sorts a driver's error into "try again later" and a fault, and drops the query parameters that it carries.
 * Only a known outage is one: the engine retries those for ever, and a bug does not pass.
 */
export function toStoreError(error: unknown): Error {
  if (!(error instanceof Error)) return new Error(String(error));
  const code = 'code' in error ? String(error.code) : undefined;
  const cause = Object.assign(new Error(error.message || code), code && { code });
  if (isReadOnly(error)) return unavailable(cause, 'read-only');
  if (sqlState(error)) return passingStates.test(String(code)) ? unavailable(cause) : cause;
  if (code && !(error instanceof TypeError) && connectionCodes.test(code)) return unavailable(cause);
  return Object.assign(cause, { name: error.name, stack: error.stack });
}
