import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { isPartitionKey } from '../access.ts';

/** Tells a key from a JWT, and lets secret scanners find one. */
export const keyPrefix = 'a2ak_';
const keyPattern = /^a2ak_([\w-]{1,600})\.([\da-f]{12})\.[\w-]{43}$/;

/** A key names its partition, so that looking it up needs no exception to row-level security. */
export function generateKey(partition: string, id = randomBytes(6).toString('hex')): { id: string; key: string } {
  const pieces = [Buffer.from(partition).toString('base64url'), id, randomBytes(32).toString('base64url')];
  return { id, key: keyPrefix + pieces.join('.') };
}

/** What the key claims. Nothing is verified yet. */
export function parseKey(key: string): { partition: string; id: string } | undefined {
  const [, encoded = '', id = ''] = keyPattern.exec(key) ?? [];
  const partition = Buffer.from(encoded, 'base64url').toString();
  return isPartitionKey(partition) ? { partition, id } : undefined;
}

/** 256 random bits cannot be guessed, so a slow hash would add nothing. */
export function hashKey(key: string): string {
  return createHash('sha256').update(key).digest('hex');
}

export function matchesHash(key: string, hash: string): boolean {
  const [given, stored] = [Buffer.from(hashKey(key)), Buffer.from(hash)];
  return given.length === stored.length && timingSafeEqual(given, stored);
}
