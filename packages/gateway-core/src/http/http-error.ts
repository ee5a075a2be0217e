// A module may bring its own copy of this package, so `instanceof` cannot be trusted.
const brand = Symbol.for('@a2a-gateway/http-error');

/** A refusal that the caller may read. It is sent as `{"detail": message}`. A 429 or 503 without `headers` asks for a retry after a second. */
export class HttpError extends Error {
  override readonly name: string = 'HttpError';
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;

  constructor(status: number, message: string, options: { headers?: Record<string, string>; cause?: unknown } = {}) {
    super(message, options);
    this.status = status;
    this.headers = options.headers ?? (status === 429 || status === 503 ? { 'Retry-After': '1' } : {});
    Object.defineProperty(this, brand, { value: true });
  }
}

export function isHttpError(error: unknown): error is HttpError {
  return error instanceof Error && brand in error;
}

export function unauthorized(message: string): HttpError {
  return new HttpError(401, message, { headers: { 'WWW-Authenticate': 'Bearer' } });
}
