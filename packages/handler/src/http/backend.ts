import { HandlerError } from '../handler-error.ts';

/** Where a backend is, and what its settings are called. Errors name the settings, never their values. */
export interface Backend {
  /** For messages, such as `Hermes`. */
  name: string;
  /** The base address. Its path and query are kept; a user name and password in it are not sent. */
  url: string;
  /** The setting that holds `url`. */
  urlSetting: string;
  /** Sent as `Authorization: Bearer <key>`, or bare in `keyHeader`. */
  key?: string;
  /** The setting that holds `key`. */
  keySetting: string;
  /** A header such as `x-api-key`, for a backend that takes no bearer token. */
  keyHeader?: string;
}

const connectionFaults = new Map([
  ['ECONNREFUSED', 'the connection was refused'],
  ['ENOTFOUND', 'its host name is unknown'],
  ['EAI_AGAIN', 'its host name could not be looked up'],
  ['UND_ERR_CONNECT_TIMEOUT', 'connecting timed out'],
  ['UND_ERR_HEADERS_TIMEOUT', 'it did not answer in time'],
  ['UND_ERR_BODY_TIMEOUT', 'it did not answer in time'],
  ['UND_ERR_SOCKET', 'the connection was closed'],
  ['ECONNRESET', 'the connection was closed'],
]);

/** What to throw for a failed connection: the signal's reason if the caller gave up, else `unreachable`. */
export function connectionError(
  backend: Backend,
  cause: unknown,
  signal: AbortSignal | undefined,
  notStarted?: boolean,
): unknown {
  if (signal?.aborted) return signal.reason;
  // Only the code is shown, because Node's messages hold internal addresses.
  const code = (cause as NodeJS.ErrnoException).code ?? 'the connection failed';
  // Not `unreachable`, which a handler may wait out and so keep the process alive.
  if (code === 'UND_ERR_DESTROYED') return new HandlerError(`The connection to ${backend.name} was shut down.`);
  return new HandlerError(
    `Cannot reach ${backend.name}: ${connectionFaults.get(code) ?? code}. ` +
      `Check that it is running and that ${backend.urlSetting} is right.`,
    { code: 'unreachable', cause, notStarted },
  );
}
