import type { KeyRecord } from '../store/records.ts';
import { matchesHash } from './key-format.ts';

interface Rotation {
  /** How many times the key has been rotated. */
  version: number;
  /** The secret before this one, which works until `until`, in epoch milliseconds. */
  previous: string;
  until: number;
  /** Everyone but its maker who has rotated the key, and so has held one of its secrets. */
  by: string[];
}

/** What a key's `hash` column holds. */
export interface KeySecret {
  hash: string;
  mayApprove: boolean;
  rotation?: Rotation;
}

const noApproveMark = 'no-approve:';
const stored = /^(no-approve:)?(\S*)(?: (\{.*\}))?$/s;

/**
 * The first release would ignore columns of their own, and let such a key approve what it must not. This way it finds
 * no matching hash, and refuses the key.
 */
export function writeSecret({ hash, mayApprove, rotation }: KeySecret): string {
  return `${mayApprove ? '' : noApproveMark}${hash}${rotation ? ` ${JSON.stringify(rotation)}` : ''}`;
}

export function readSecret(record: KeyRecord): KeySecret {
  const [, mark, hash = '', rotation] = stored.exec(record.hash) ?? [];
  return { hash, mayApprove: !mark, rotation: rotation ? JSON.parse(rotation) : undefined };
}

/** Which of the key's secrets this is, counted from 0. */
export function versionOf(key: string, { hash, rotation }: KeySecret): number | undefined {
  if (matchesHash(key, hash)) return rotation?.version ?? 0;
  return rotation && matchesHash(key, rotation.previous) ? rotation.version - 1 : undefined;
}

/** When a rotation ends that secret, in epoch milliseconds. */
export function endOf(version: number, { rotation }: KeySecret): number {
  if (!rotation || version >= rotation.version) return Number.POSITIVE_INFINITY;
  return version === rotation.version - 1 ? rotation.until : 0;
}
