import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import type { Json } from '@a2a-gateway/handler';
import { DaemonError } from './daemon-error.ts';

// This form is stored: the key's id, then the nonce, the tag and the AES-256-GCM ciphertext of the value's JSON.
const sealedForm = /^a2a-sealed:v1:([\da-f]{8}):([\w-]{38,})$/;
const [nonceBytes, tagBytes] = [12, 16];
const minKeyLength = 32;

/** Where a secret belongs. It opens nowhere else. */
export type Place = readonly string[];

export function isSealed(value: unknown): value is string {
  return typeof value === 'string' && sealedForm.test(value);
}

/** Explains the first sealed value within `value`, which is one that this replica could not open. */
export function sealProblem(value: unknown, name = 'A secret'): string | undefined {
  if (isSealed(value)) {
    const cause = `${name} is encrypted with the key ${sealedForm.exec(value)?.[1]}, and cannot be opened here.`;
    return `${cause} Add that key to GATEWAY_ENCRYPTION_KEYS, or enter the secret again.`;
  }
  for (const [key, item] of typeof value === 'object' ? Object.entries(value ?? {}) : []) {
    const problem = sealProblem(item, Array.isArray(value) ? name : key.slice(0, 100));
    if (problem) return problem;
  }
  return undefined;
}

export function requireOpen<T>(value: T): T {
  const problem = sealProblem(value);
  if (problem) throw new DaemonError('unavailable', problem);
  return value;
}

function derive(secret: string, purpose: string, bytes: number): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, 'a2a-gateway', purpose, bytes));
}

/** Seals with its first key, and opens with any. */
export class Keyring {
  readonly keyId: string;
  readonly #keys: Map<string, Buffer>;

  constructor(secrets: readonly string[]) {
    if (secrets.length === 0 || secrets.some(({ length }) => length < minKeyLength))
      throw new TypeError(`An encryption key needs ${minKeyLength} characters. Make one with "openssl rand -hex 32".`);
    this.#keys = new Map(secrets.map((secret) => [derive(secret, 'id', 4).toString('hex'), derive(secret, 'key', 32)]));
    this.keyId = String(this.#keys.keys().next().value);
  }

  /** A value that the first key has sealed stays as it is, and so does one that no key opens. */
  seal(value: Json, place: Place): Json {
    const plain = this.open(value, place);
    if (isSealed(plain) || (isSealed(value) && sealedForm.exec(value)?.[1] === this.keyId)) return value;
    const nonce = randomBytes(nonceBytes);
    const cipher = createCipheriv('aes-256-gcm', this.#keys.get(this.keyId) as Buffer, nonce);
    cipher.setAAD(Buffer.from(JSON.stringify(place)));
    const text = Buffer.concat([cipher.update(JSON.stringify(plain)), cipher.final()]);
    return `a2a-sealed:v1:${this.keyId}:${Buffer.concat([nonce, cipher.getAuthTag(), text]).toString('base64url')}`;
  }

  /** A value that cannot be opened comes back sealed, so that whoever saves it again loses nothing. */
  open(value: Json, place: Place): Json {
    const [, keyId = '', encoded = ''] = (typeof value === 'string' && sealedForm.exec(value)) || [];
    const key = this.#keys.get(keyId);
    if (!key) return value;
    const bytes = Buffer.from(encoded, 'base64url');
    const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, nonceBytes));
    decipher.setAAD(Buffer.from(JSON.stringify(place))).setAuthTag(bytes.subarray(nonceBytes, nonceBytes + tagBytes));
    try {
      return JSON.parse(
        Buffer.concat([decipher.update(bytes.subarray(nonceBytes + tagBytes)), decipher.final()]).toString(),
      );
    } catch {
      return value;
    }
  }
}
