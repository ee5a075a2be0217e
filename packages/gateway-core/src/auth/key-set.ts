import { createPublicKey, type KeyObject } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { HttpError } from '../http/http-error.ts';
import { positive } from '../limits.ts';
import { describeError, silentLogger } from '../log-fields.ts';
import type { Logger } from '../logger.ts';
import { invalidJwt, unverified } from './verify-jwt.ts';

/** Where an issuer's public keys come from. */
export interface KeySetOptions {
  /** Default: the issuer's own. */
  jwksUrl?: string;
  /** How long fetched keys are trusted. Default: one hour. */
  jwksCacheSeconds?: number;
  /** Told why the issuer could not be reached. */
  logger?: Logger;
}

const fetchIntervalMs = 1000;
export const issuerTimeoutMs = 5000;

/**
 * Finds the key that a token names. An unknown key may be a new one, so it waits for the next fetch; fetches are
 * shared and a second apart, so made-up key ids cannot flood the issuer.
 */
export async function createKeySet(
  findJwksUrl: () => string | Promise<string>,
  options: KeySetOptions,
): Promise<(token: string) => Promise<KeyObject>> {
  const { JwksClient } = await import('jwks-rsa');
  const cacheMs = positive('jwksCacheSeconds', options.jwksCacheSeconds ?? 3600) * 1000;
  const logger = options.logger ?? silentLogger;
  if (options.jwksUrl !== undefined) checkHttpUrl('JWKS URL', options.jwksUrl);
  let keys: { kid: string | undefined; key: KeyObject }[] = [];
  let trustedUntil = 0;
  let nextFetchAt = 0;
  let fetching: Promise<void> | undefined;

  async function refresh(): Promise<void> {
    await delay(Math.max(0, nextFetchAt - performance.now()));
    try {
      const jwksUri = options.jwksUrl ?? (await findJwksUrl());
      const fetcher = (url: string): Promise<{ keys: unknown }> => fetchJson(url);
      const found = await new JwksClient({ jwksUri, fetcher, cache: false }).getSigningKeys();
      keys = found.map((entry) => ({ kid: entry.kid, key: createPublicKey(entry.getPublicKey()) }));
      trustedUntil = Date.now() + cacheMs;
    } catch (error) {
      logger.error({ error: describeError(error) }, 'could not fetch the identity provider’s signing keys');
      throw new HttpError(503, 'The identity provider’s signing keys cannot be fetched. Try again shortly.', {
        headers: { 'Retry-After': '5' },
      });
    } finally {
      nextFetchAt = performance.now() + fetchIntervalMs;
      fetching = undefined;
    }
  }

  function find(kid: unknown): KeyObject | undefined {
    if (kid === undefined) return keys.length === 1 ? keys[0]?.key : undefined;
    return keys.find((entry) => entry.kid === kid)?.key;
  }

  return async (token) => {
    const { kid, alg } = unverified(token, 'header');
    if (typeof alg !== 'string' || !/^([RPE]S\d+|EdDSA|Ed25519)$/.test(alg)) throw invalidJwt('invalid algorithm');
    const cached = Date.now() < trustedUntil ? find(kid) : undefined;
    if (cached) return cached;
    fetching ??= refresh();
    await fetching;
    const key = find(kid);
    if (!key) throw invalidJwt('the issuer has no such signing key');
    return key;
  };
}

export async function fetchJson<T>(url: string): Promise<T> {
  const response = await fetch(url, { signal: AbortSignal.timeout(issuerTimeoutMs) });
  const text = await response.text();
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return JSON.parse(text);
}

export function checkHttpUrl(name: string, text: string): void {
  if (!/^https?:$/.test(URL.parse(text)?.protocol ?? '')) throw new TypeError(`The ${name} must be an http(s) URL.`);
}
