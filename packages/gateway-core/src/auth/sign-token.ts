import { createSecretKey, type KeyObject } from 'node:crypto';
import { type Claims, isSubject } from '../access/claims.ts';
import { isPartitionPattern } from '../access/partition.ts';
import type { Role } from '../access/principal.ts';
import { positive } from '../limits.ts';

/** The shared secret with which local tokens are signed and verified. */
export interface SigningOptions {
  secret: string;
  /** Default: HS256. */
  algorithm?: 'HS256' | 'HS384' | 'HS512';
}

/** What a local token allows. */
export interface TokenGrant {
  subject: string;
  /** Default: `caller`. */
  role?: Role;
  partitions?: readonly string[];
  agents?: readonly string[];
  /** With `false`, the token is a caller's whatever `role` says, and never approves. */
  mayApprove?: boolean;
  /** `never` makes a token that only a change of secret revokes. Default: 15 minutes. */
  expiresInSeconds?: number | 'never';
}

export const defaultLifetimeSeconds = 15 * 60;

/**
 * Makes a token that `createLocalProvider` accepts when it has the same secret.
 *
 * @example
 * const token = await signToken({ subject: 'alice', partitions: ['shop#acme'] }, { secret });
 */
export async function signToken(grant: TokenGrant, signing: SigningOptions): Promise<string> {
  const { subject, role = 'caller', partitions, agents, expiresInSeconds = defaultLifetimeSeconds } = grant;
  if (!isSubject(subject)) throw new TypeError('A subject is 1 to 256 characters, with no control characters.');
  const invalid = partitions?.find((pattern) => !isPartitionPattern(pattern));
  if (invalid !== undefined) {
    throw new TypeError(`${JSON.stringify(invalid)} is not a partition. Write it like "a2a#acme" or "a2a#*".`);
  }
  const lifetime = expiresInSeconds === 'never' ? { perm: true } : { exp: expiryAfter(expiresInSeconds) };
  // The first release would ignore `mayApprove`. Without `sub` and `username`, it refuses the token instead.
  const holder =
    grant.mayApprove === false ? { caller: subject, mayApprove: false } : { sub: subject, username: subject, role };
  return signClaims({ ...holder, partitions, agents, ...lifetime }, signing);
}

export function expiryAfter(seconds: number): number {
  return Math.floor(Date.now() / 1000) + positive('A token’s lifetime in seconds', seconds);
}

export async function signClaims(claims: Claims, signing: SigningOptions): Promise<string> {
  const { SignJWT } = await import('jose/jwt/sign');
  return new SignJWT({ ...claims })
    .setProtectedHeader({ alg: signing.algorithm ?? 'HS256', typ: 'JWT' })
    .sign(secretKey(signing));
}

export function secretKey({ secret, algorithm = 'HS256' }: SigningOptions): KeyObject {
  if (!secret) throw new TypeError('The JWT secret is empty.');
  if (!/^HS(256|384|512)$/.test(algorithm)) {
    throw new TypeError(`The JWT algorithm must be HS256, HS384 or HS512, not ${JSON.stringify(algorithm)}.`);
  }
  return createSecretKey(Buffer.from(secret));
}
