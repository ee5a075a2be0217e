import { pino } from 'pino';
import { describeError } from './log-fields.ts';
import type { Logger } from './logger.ts';

/** A logger that writes one JSON object a line, to standard output unless told otherwise. */
export function createLogger(
  options: { level?: 'debug' | 'info' | 'warn' | 'error' | 'silent'; destination?: { write(line: string): void } } = {},
): Logger {
  return pino(
    {
      level: options.level ?? 'info',
      timestamp: pino.stdTimeFunctions.isoTime,
      // pino's own serializer copies every property, and HTTP clients hang request headers and bodies on errors.
      serializers: { err: (error) => describeError(error) },
      formatters: { level: (level) => ({ level }) },
    },
    options.destination,
  );
}
