/** A refusal by the gateway, or status 0 when it gave no answer. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof ApiError && statuses.includes(error.status);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Longer than the slowest health check. */
const timeoutMs = 40_000;
let clockOffsetMs = 0;

/** The time by the gateway's clock, which is the one that approvals lapse by. */
export function gatewayNow(): number {
  return Date.now() + clockOffsetMs;
}

function noteClock(response: Response): void {
  const offset = Date.parse(response.headers.get('date') ?? '') - Date.now();
  // The header has whole seconds, so a small difference says nothing.
  if (!Number.isNaN(offset)) clockOffsetMs = Math.abs(offset) > 3000 ? offset : 0;
}

/** `path` starts at the gateway's root, which is the console's parent under any path prefix. */
export async function request(path: string, init: RequestInit): Promise<Response> {
  const signal = init.signal ?? AbortSignal.timeout(timeoutMs);
  const response = await fetch(`../${path}`, { ...init, signal, cache: 'no-store' }).catch(() => {
    throw new ApiError(0, 'The gateway did not answer. Check your connection, and that it is running.');
  });
  noteClock(response);
  if (response.ok) return response;
  const body = await response.json().catch(() => undefined);
  const detail: unknown = body?.detail ?? body?.error?.message;
  throw new ApiError(response.status, typeof detail === 'string' ? detail : `The gateway answered ${response.status}.`);
}
