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

/** Ends a command with a message and an exit code. */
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
