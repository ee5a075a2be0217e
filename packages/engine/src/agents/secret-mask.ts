import { isDeepStrictEqual } from 'node:util';
import type { AgentHandler, Json } from '@a2a-gateway/handler';
import { DaemonError } from '../daemon-error.ts';
import { isSealed } from '../keyring.ts';
import { isJsonObject } from '../storable.ts';
import { settingName } from './levels.ts';
import { Pools } from './pool.ts';
import { settingKeys } from './resolve-backend.ts';

/** Stands for a stored secret, in both directions. */
export const mask = '********';
/** Whoever has a chat service's webhook URL can post to it. */
export const policySecrets: readonly string[] = ['approval_webhook_url', 'approval_webhook_secret'];

/** For keys that no handler declares, such as those in rows that SilvaEngine wrote. */
const looksSecret =
  /secret|passw(or)?d|passphrase|credential|apikey|(?<!partition)[_-]key$|(^|[_-])(token|jwt|pwd|auth|authorization|bearer|cookie|dsn|api[_-]keys)$/;
const urlLogin = /^([a-z][a-z\d+.-]{0,30}:\/\/)[^\s/?#]+@/i;

/** Keeps secrets write-only: hides them on reading, and puts them back when a masked value is saved. */
export class SecretMask {
  readonly #secrets: Set<string>;
  readonly #declared: Set<string>;
  readonly #pools: Pools;

  constructor(handlers: readonly AgentHandler[]) {
    const secrets = handlers.flatMap(({ config }) => config.secrets ?? []);
    this.#secrets = new Set([...secrets, ...policySecrets].map(settingName));
    this.#pools = new Pools(handlers);
    this.#declared = new Set(handlers.flatMap(settingKeys).map(settingName));
  }

  /** Whether the value, under this key, is a secret or an address with a login. */
  covers(value: Json, key: string): boolean {
    return this.#isWholeSecret(value, key) || (typeof value === 'string' && urlLogin.test(value));
  }

  hide(value: Json, key = ''): Json {
    if (this.#isWholeSecret(value, key)) return mask;
    if (typeof value === 'string') return value.replace(urlLogin, `$1${mask}@`);
    if (Array.isArray(value)) return value.map((item) => this.hide(item));
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, this.hide(item, name)]));
  }

  /** A mask only ever stands for what is stored at the same place, so a secret cannot be moved to where it shows. */
  restore(value: Json, stored: Json | undefined, path: string, key = ''): Json {
    if (Array.isArray(value)) {
      const items = Array.isArray(stored) ? stored : [];
      const isPool =
        this.#pools.layoutOf({ [key]: value }) !== undefined || this.#pools.layoutOf({ [key]: items }) !== undefined;
      return value.map((item, index) =>
        this.restore(item, isPool ? this.#sameMember(item, items) : items[index], `${path}[${index}]`),
      );
    }
    if (isJsonObject(value)) {
      const entries = Object.entries(isJsonObject(stored) ? stored : {});
      const byName = new Map(entries.map(([name, item]) => [settingName(name), item]));
      return Object.fromEntries(
        Object.entries(value).map(([name, item]) => [
          name,
          this.restore(item, byName.get(settingName(name)), `${path}.${name.slice(0, 100)}`, name),
        ]),
      );
    }
    if (!isMasked(value)) return value;
    if (stored !== undefined && this.hide(stored, key) === value) return stored;
    const message = `${path} is masked, but no such secret is stored there. Enter the real value.`;
    throw new DaemonError('invalid-request', message, { field: path });
  }

  /** A member's secret belongs to its id and address, not to its place in the list. */
  #sameMember(member: Json, stored: readonly Json[]): Json | undefined {
    const identity = this.#pools.identityOf(member);
    const isSame = (other: Json): boolean => isDeepStrictEqual(this.#pools.identityOf(other), identity);
    return stored.find((other) => isSame(other) || isSame(this.hide(other)));
  }

  #isWholeSecret(value: Json, key: string): boolean {
    if (value === null || value === '' || typeof value === 'boolean') return false;
    const name = settingName(key);
    return isSealed(value) || this.#secrets.has(name) || (!this.#declared.has(name) && looksSecret.test(name));
  }
}

export function isMasked(value: Json | undefined): boolean {
  return typeof value === 'string' && (value === mask || urlLogin.exec(value)?.[0].endsWith(`//${mask}@`) === true);
}
