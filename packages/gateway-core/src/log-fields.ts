import type { Logger } from './logger.ts';

const ignore = (): void => {};

export const silentLogger: Logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };

export function withFields(logger: Logger, fixed: object): Logger {
  return {
    debug: (fields, message) => logger.debug({ ...fixed, ...fields }, message),
    info: (fields, message) => logger.info({ ...fixed, ...fields }, message),
    warn: (fields, message) => logger.warn({ ...fixed, ...fields }, message),
    error: (fields, message) => logger.error({ ...fixed, ...fields }, message),
  };
}

/** Keeps a message's first line only: database drivers list a query's parameters on the following ones. */
export function describeError(error: unknown, causes = 3): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const trace = error.stack?.replace(error.message, '').split('\n').slice(1);
  return {
    type: error.name,
    message: error.message.split('\n', 1)[0]?.slice(0, 500),
    code: 'code' in error ? error.code : undefined,
    stack: trace?.filter((line) => line.startsWith('    at ')).map((line) => line.trim()),
    cause: error.cause !== undefined && causes > 0 ? describeError(error.cause, causes - 1) : undefined,
  };
}
