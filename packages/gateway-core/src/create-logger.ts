import { pino } from 'pino';
import type { Logger } from './logger.ts';

/** A logger that writes one JSON object a line, to standard output unless told otherwise. */
export function createLogger(
  options: { level?: 'debug' | 'info' | 'warn' | 'error' | 'silent'; destination?: { write(line: string): void } } = {},
): Logger {
  return pino(
    {
      level: options.level ?? 'info',
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    options.destination,
  );
}
