/** A refusal by the gateway, or status 0 when it gave no answer. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

const noAnswer = 'The gateway did not answer. Check your connection, and that it is running.';

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** The request may or may not have taken effect. */
export function isOutage(error: unknown): boolean {
  return hasStatus(error, 0, 502, 503, 504);
}

/** For `catch`: what does not exist is `undefined`. */
export function unlessMissing(error: unknown): undefined {
  if (!hasStatus(error, 404)) throw error;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A browser's own words for a broken connection mean nothing to a reader. */
export function unanswered(): never {
  throw new ApiError(0, noAnswer);
}

/** It has an `answer` event for each request that succeeds. */
export const gateway: EventTarget = new EventTarget();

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

function refusalOf(status: number, detail: unknown): ApiError {
  if (typeof detail !== 'string') {
    // Without a body of the gateway's, these come from a proxy.
    return [502, 503, 504].includes(status)
      ? new ApiError(0, noAnswer)
      : new ApiError(status, `The gateway answered ${status}.`);
  }
  if (status !== 401 || !detail.startsWith('Invalid JWT')) return new ApiError(status, detail);
  if (detail.includes('expired')) return new ApiError(status, 'That token has expired. Sign in with a new one.');
  return new ApiError(status, 'This gateway does not accept that token. Copy it again in full, or ask for a new one.');
}

/** `path` starts at the gateway's root, which is the console's parent under any path prefix. */
export async function request(path: string, init: RequestInit): Promise<Response> {
  const signal = init.signal ?? AbortSignal.timeout(timeoutMs);
  const response = await fetch(`../${path}`, { ...init, signal, cache: 'no-store' }).catch(unanswered);
  noteClock(response);
  if (response.ok) {
    gateway.dispatchEvent(new Event('answer'));
    return response;
  }
  const body = await response.json().catch(() => undefined);
  throw refusalOf(response.status, body?.detail ?? body?.error?.message);
}

export async function requestJson<Reply>(path: string, init: RequestInit): Promise<Reply> {
  return (await request(path, init)).json().catch(unanswered);
}
