import { hash } from 'node:crypto';
import { HttpError } from '../http/http-error.ts';
import { positive } from '../limits.ts';
import { describeError } from '../log-fields.ts';
import type { Logger } from '../logger.ts';
import { within } from '../within.ts';

/**
 * Adds `amount` to a count that replicas share, atomically, and returns the sum. A key's count starts again from zero
 * `windowMs` after its first use. Keys are 43-character hashes.
 */
export type RateCounter = (
  key: string,
  amount: number,
  windowMs: number,
) => Promise<{ count: number; resetsInMs: number }>;

/** At most `limit` requests a window for each caller in each partition, and for each address without credentials. */
export interface RateLimitOptions {
  limit: number;
  /** Default: one minute. */
  windowMs?: number;
  /** Shares the limit between replicas. Default: this process counts alone. */
  counter?: RateCounter;
}

export interface Limiter {
  /** Throws a 429 `HttpError` when the key's allowance is used up. */
  take(key: string): Promise<void>;
  giveBack(key: string): void;
}

interface Allowance {
  /** Requests that this process has reserved and not yet used. */
  tickets: number;
  /** Reserved by all replicas, as last heard. */
  reserved: number;
  resetsAt: number;
  waiting: number;
  reserving: Promise<void> | undefined;
}

const maxKeys = 100_000;
const maxBlock = 1000;
const counterTimeoutMs = 1000;
const counterRestMs = 5000;

/**
 * Reserves a tenth of what is left at a time, so the counter is seldom asked far below the limit, replicas together
 * never pass it, and a flood past it costs no round trips.
 */
export function createLimiter(options: RateLimitOptions, logger: Logger): Limiter {
  const limit = positive('rateLimit.limit', options.limit);
  const windowMs = positive('rateLimit.windowMs', options.windowMs ?? 60_000);
  const allowances = new Map<string, Allowance>();
  let counterRestsUntil = 0;

  function current(key: string): Allowance {
    const now = Date.now();
    const known = allowances.get(key);
    if (known && (known.resetsAt > now || known.reserving)) return known;
    allowances.delete(key);
    // The map is in order of age, so what has lapsed is at its start.
    for (const [oldKey, old] of allowances) {
      if (old.resetsAt > now && allowances.size < maxKeys) break;
      allowances.delete(oldKey);
    }
    const fresh = { tickets: 0, reserved: 0, resetsAt: now + windowMs, waiting: 0, reserving: undefined };
    allowances.set(key, fresh);
    return fresh;
  }

  async function reserve(key: string, allowance: Allowance): Promise<void> {
    const left = limit - allowance.reserved;
    const amount = Math.min(left, maxBlock, Math.max(allowance.waiting, Math.ceil(left / 10)));
    let count = allowance.reserved + amount;
    if (options.counter && Date.now() >= counterRestsUntil) {
      try {
        const shared = await within(
          counterTimeoutMs,
          options.counter(hash('sha256', key, 'base64url'), amount, windowMs),
        );
        count = shared.count;
        allowance.resetsAt = Date.now() + shared.resetsInMs;
      } catch (error) {
        counterRestsUntil = Date.now() + counterRestMs;
        logger.warn({ error: describeError(error) }, 'the shared rate counter failed; counting in this process');
      }
    }
    allowance.tickets += Math.max(0, Math.min(amount, limit - (count - amount)));
    allowance.reserved = count;
  }

  return {
    async take(key) {
      const allowance = current(key);
      while (allowance.tickets === 0) {
        if (allowance.reserved >= limit) {
          const seconds = Math.max(1, Math.ceil((allowance.resetsAt - Date.now()) / 1000));
          throw new HttpError(429, 'Rate limit exceeded', { headers: { 'Retry-After': String(seconds) } });
        }
        allowance.waiting++;
        allowance.reserving ??= reserve(key, allowance).finally(() => {
          allowance.reserving = undefined;
        });
        await allowance.reserving;
        allowance.waiting--;
      }
      allowance.tickets--;
    },
    giveBack(key) {
      const allowance = allowances.get(key);
      if (allowance) allowance.tickets++;
    },
  };
}
