import { hash, randomInt } from 'node:crypto';
import type { TaskRequest } from './task-event.ts';

/** Hashing JSON keeps the values apart, so that no two different lists share a digest. */
export function digest(values: readonly unknown[]): string {
  return hash('sha256', JSON.stringify(values));
}

/** A version 8 UUID that depends only on the values. */
export function derivedId(values: readonly unknown[]): string {
  const hex = digest(values);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(12, 15)}-a${hex.slice(15, 18)}-${hex.slice(18, 30)}`;
}

export function conversationKey(partition: string, { caller, agentId, contextId }: TaskRequest): string {
  return digest([partition, caller, agentId, contextId]);
}

const letters = 'abcdefghjkmnpqrstuvwxyz';
const digits = '23456789';

/** Short enough to type, with no characters that look alike. */
export function newPauseId(): string {
  const pair = (): string => letters.charAt(randomInt(letters.length)) + digits.charAt(randomInt(digits.length));
  return pair() + pair() + pair();
}
