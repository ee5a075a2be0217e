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
  /** With `busy`: how long to wait before the next try. */
  readonly retryAfterMs: number | undefined;

  constructor(message: string, options: { code?: HandlerErrorCode; retryAfterMs?: number; cause?: unknown } = {}) {
    super(message, options);
    this.code = options.code ?? 'failed';
    this.retryAfterMs = options.retryAfterMs;
    Object.defineProperty(this, marker, { value: true });
  }

  /** Works across duplicate installs of this package, where `instanceof` does not. */
  static is(error: unknown): error is HandlerError {
    return error instanceof Error && marker in error;
  }
}
