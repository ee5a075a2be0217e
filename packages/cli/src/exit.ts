import { safeText } from './terminal.ts';

/** What scripts can rely on. */
export const exitCodes = {
  failed: 1,
  usage: 2,
  waiting: 3,
  unavailable: 4,
  refused: 5,
  notFound: 6,
  interrupted: 130,
} as const;

/** A refusal or a failure. In a command, its kind chooses the exit code. */
export class CliError extends Error {
  override readonly name: string = 'CliError';
  readonly kind: keyof typeof exitCodes;
  /** The HTTP status, when the gateway answered. */
  readonly status: number | undefined;

  constructor(kind: keyof typeof exitCodes, message: string, status?: number) {
    super(message);
    this.kind = kind;
    this.status = status;
  }
}

/** A failed connection to several addresses has no message of its own. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.message || (error instanceof AggregateError ? messageOf(error.errors[0]) : error.name);
}

/** Prints an error safely, and sets the process's exit code for it. */
export function reportFailure(error: unknown): void {
  process.stderr.write(`${safeText(messageOf(error))}\n`);
  process.exitCode = exitCodes[error instanceof CliError ? error.kind : 'failed'];
}
