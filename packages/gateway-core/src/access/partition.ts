import { HttpError } from '../http/http-error.ts';
import type { Principal } from './principal.ts';

const maxKeyLength = 128;
const validHalf = /^[^#*\p{Cc}\p{Cs}]+$/u;

/** Joins an endpoint and a part into `{endpoint}#{part}`. Throws a 400 `HttpError` when they make no valid key. */
export function partitionKey(endpoint: string, part: string): string {
  const key = `${endpoint}#${part}`;
  if (key.length > maxKeyLength) {
    throw new HttpError(400, `The endpoint id and part id may have ${maxKeyLength - 1} characters between them.`);
  }
  if (!validHalf.test(endpoint)) throw invalidHalf('endpoint id');
  if (!validHalf.test(part)) throw invalidHalf('part id');
  return key;
}

/** The two halves of a partition key. Throws a 400 `HttpError` when it is not valid. */
export function splitPartition(key: string): { endpoint: string; part: string } {
  const at = key.indexOf('#');
  if (at < 0) throw new HttpError(400, 'A partition is written {endpoint}#{part}, such as a2a#acme.');
  const endpoint = key.slice(0, at);
  const part = key.slice(at + 1);
  partitionKey(endpoint, part);
  return { endpoint, part };
}

/** Whether any pattern covers the key: the key itself, `{endpoint}#*`, or `*` for every partition. */
export function matchesPartition(patterns: readonly string[], key: string): boolean {
  const wholeEndpoint = `${key.slice(0, key.indexOf('#') + 1)}*`;
  return patterns.some((pattern) => pattern === key || pattern === wholeEndpoint || pattern === '*');
}

/** Whether the text is a pattern that `matchesPartition` understands. */
export function isPartitionPattern(text: string): boolean {
  const [endpoint = '', part = '', ...rest] = text.split('#');
  if (text === '*') return true;
  if (rest.length > 0 || text.length > maxKeyLength) return false;
  return validHalf.test(endpoint) && (part === '*' || validHalf.test(part));
}

/** An admin may use every partition; anyone else, those that their credentials name. */
export function mayUsePartition(principal: Principal, key: string): boolean {
  return principal.role === 'admin' || matchesPartition(principal.partitions, key);
}

function invalidHalf(name: string): HttpError {
  return new HttpError(400, `The ${name} must be well-formed text, not empty, without "#", "*" or control characters.`);
}
