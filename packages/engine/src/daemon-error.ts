const marker = Symbol.for('a2a-gateway.daemon-error');

/** Why the daemon refused. Each binding maps these to its own statuses. */
export type DaemonErrorCode =
  | 'invalid-request'
  | 'forbidden'
  | 'agent-not-found'
  | 'agent-misconfigured'
  | 'task-not-found'
  | 'task-finished'
  | 'task-id-taken'
  | 'not-cancelable'
  | 'message-refused'
  | 'unsupported-content'
  | 'push-config-not-found'
  | 'tenant-not-found'
  | 'tenant-conflict'
  | 'overloaded'
  | 'over-budget'
  | 'not-supported'
  | 'unavailable';

/** A refusal whose message is safe to show to the caller. */
export class DaemonError extends Error {
  override readonly name = 'DaemonError';
  readonly code: DaemonErrorCode;
  /** The request field at fault, such as `message.parts[0]`. */
  readonly field: string | undefined;
  /** For programs. `over-budget` has `budget`, `measure`, `used`, `limit` and `resetsAt`. */
  readonly details?: Readonly<Record<string, string>>;

  constructor(
    code: DaemonErrorCode,
    message: string,
    options: { field?: string; details?: Record<string, string>; cause?: unknown } = {},
  ) {
    super(message, options);
    this.code = code;
    this.field = options.field;
    this.details = options.details;
    Object.defineProperty(this, marker, { value: true });
  }

  /** Works across duplicate installs of this package, where `instanceof` does not. Without `code`, any will do. */
  static is(error: unknown, code?: DaemonErrorCode): error is DaemonError {
    return error instanceof Error && marker in error && (code === undefined || Reflect.get(error, 'code') === code);
  }
}
