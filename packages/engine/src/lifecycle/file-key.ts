import { createHmac, scrypt, timingSafeEqual } from 'node:crypto';
import type { Json } from '@a2a-gateway/handler';
import { DaemonError } from '../daemon-error.ts';
import { isSealed, Keyring } from '../keyring.ts';

const minPassphraseLength = 12;
/** About 0.2 s and 32 MB. They are part of the format's version. */
const scryptCost = { N: 2 ** 15, r: 8, p: 3, maxmem: 2 ** 26 };
/** Of `,"mac":"…"}`, with which each line ends. */
const closingLength = 53;

/** What a passphrase and one file's salt give: a code for each line, and a key for the secrets. */
export class FileKey {
  readonly #macKey: Buffer;
  readonly #keyring: Keyring;

  private constructor(key: Buffer) {
    this.#macKey = key.subarray(0, 32);
    this.#keyring = new Keyring([key.subarray(32).toString('hex')]);
  }

  static async of(passphrase: string, salt: string): Promise<FileKey> {
    if (typeof passphrase !== 'string' || passphrase.length < minPassphraseLength) {
      const message = `The passphrase needs at least ${minPassphraseLength} characters.`;
      throw new DaemonError('invalid-request', message, { field: 'passphrase' });
    }
    const { promise, resolve, reject } = Promise.withResolvers<Buffer>();
    scrypt(passphrase.normalize('NFC'), salt, 64, scryptCost, (error, key) => (error ? reject(error) : resolve(key)));
    return new FileKey(await promise);
  }

  /** The line's code already ties a secret to its place, so the importer need not know which settings are secret. */
  readonly seal = (value: Json): Json => this.#keyring.seal(value, []);

  write(fields: object): string {
    const opening = JSON.stringify(fields).slice(0, -1);
    return `${opening}${this.#closing(opening)}\n`;
  }

  /** The line with its secrets opened. Nothing if it was not written under this key, or has changed since. */
  read(line: Buffer): unknown {
    if (line.length <= closingLength) return undefined;
    const expected = Buffer.from(this.#closing(line.subarray(0, -closingLength)));
    if (!timingSafeEqual(expected, line.subarray(-closingLength))) return undefined;
    const open = (_: string, value: Json): Json => (isSealed(value) ? this.#keyring.open(value, []) : value);
    return JSON.parse(line.toString(), line.includes(this.#keyring.keyId) ? open : undefined);
  }

  #closing(opening: string | Buffer): string {
    return `,"mac":"${createHmac('sha256', this.#macKey).update(opening).digest('base64url')}"}`;
  }
}
