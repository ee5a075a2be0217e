const marker = Symbol.for('a2a-gateway.handler-error');

/**
 * `busy` promises that nothing was started, and puts the task back in the queue. `canceled` and `rejected`
 * end it in those states. The rest fail it; `unreachable` and `unauthorized` tell health checks what is wrong.
 */
export type HandlerErrorCode = 'failed' | 'unreachable' | 'unauthorized' | 'busy' | 'canceled' | 'rejected';

/** An error whose message the caller may read. Any other error fails the task with a general message. */
export class HandlerError extends Error {
  override readonly name = 'HandlerError';
  readonly code: HandlerErrorCode;
  /** With `busy` or `notStarted`: how long to wait before the next try. */
  readonly retryAfterMs: number | undefined;
  /**
   * Thrown by `askModel`, it promises that the backend is away and that nothing was started. The task then waits for
   * a backend that was recently healthy, or that named a time in `retryAfterMs`.
   */
  readonly notStarted?: boolean;

  constructor(
    message: string,
    options: { code?: HandlerErrorCode; retryAfterMs?: number; notStarted?: boolean; cause?: unknown } = {},
  ) {
    super(message, options);
    this.code = options.code ?? 'failed';
    this.retryAfterMs = options.retryAfterMs;
    this.notStarted = options.notStarted;
    Object.defineProperty(this, marker, { value: true });
  }

  /** Works across duplicate installs of this package, where `instanceof` does not. */
  static is(error: unknown): error is HandlerError {
    return error instanceof Error && marker in error;
  }
}
