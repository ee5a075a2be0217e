import { isDeepStrictEqual } from 'node:util';
import type { AgentHandler, Json } from '@a2a-gateway/handler';
import type { Principal } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import { isJsonObject, storableJson } from '../storable.ts';
import { type Level, settingName, toLevel } from './levels.ts';
import { policyKeyNear } from './near-misses.ts';
import { Pools, poolKey } from './pool.ts';
import { settingKeys } from './resolve-backend.ts';
import { policySchema, priceSchema } from './resolve-policy.ts';
import { isMasked, SecretMask } from './secret-mask.ts';

/** Throws a `DaemonError` for a URL that webhooks may not be sent to. */
export type UrlCheck = (url: string, field: string) => void;

const maxSettingsLength = 256 * 1024;
const maxMisspellings = 5;
/** A listing looks at up to 1,000 rows, each of which may hold 20,000 keys. */
const maxKeysWarnedOf = 100;

function changedAddress({ config }: AgentHandler, before: Level, after: Level): string | undefined {
  return config.addresses?.map(settingName).find((key) => !isDeepStrictEqual(before[key], after[key]));
}

/** The database reorders keys, so with two spellings the one that was checked might not be the one that counts. */
function checkSpellings(settings: Json, field: string): void {
  const seen = new Map<string, string>();
  for (const key of Object.keys(isJsonObject(settings) ? settings : {})) {
    const other = seen.get(settingName(key));
    seen.set(settingName(key), key);
    if (other === undefined) continue;
    const message = `${field} has both ${other.slice(0, 100)} and ${key.slice(0, 100)}, which are one setting. Keep one.`;
    throw new DaemonError('invalid-request', message, { field });
  }
}

/** The rules for changing an agent's metadata or a settings row, which keep secrets where an admin sent them. */
export class SettingsGuard {
  readonly #handlers: readonly AgentHandler[];
  readonly #knownKeys: ReadonlySet<string>;
  readonly #mask: SecretMask;
  readonly #pools: Pools;
  readonly #checkWebhookUrl: UrlCheck;

  constructor(handlers: readonly AgentHandler[], checkWebhookUrl: UrlCheck) {
    this.#checkWebhookUrl = checkWebhookUrl;
    this.#handlers = handlers;
    this.#knownKeys = new Set([...handlers.flatMap(settingKeys), ...Object.keys(policySchema.shape)].map(settingName));
    this.#mask = new SecretMask(handlers);
    this.#pools = new Pools(handlers);
  }

  hide(settings: Json): Json {
    return this.#mask.hide(settings);
  }

  /** Returns what to store in place of `stored`, or throws. */
  accept(principal: Principal, given: Json, stored: Json | undefined, field: string): Json {
    const plain = storableJson(given, field, maxSettingsLength);
    checkSpellings(plain, field);
    const pool = toLevel(plain)[poolKey];
    for (const member of Array.isArray(pool) ? pool : []) checkSpellings(member, `${field}.${poolKey}`);
    const settings = this.#mask.restore(plain, stored, field);
    this.checkAdminSettings(principal, stored, settings);

    const [sent, before, after] = [toLevel(plain), toLevel(stored), toLevel(settings)];
    for (const handler of this.#handlers) {
      const address = changedAddress(handler, before, after);
      const kept = handler.config.secrets?.find((key) => isMasked(sent[settingName(key)]));
      if (address === undefined || kept === undefined) continue;
      const message = `${address} changed, and a stored secret is never sent to a new address. Enter ${kept} again.`;
      throw new DaemonError('invalid-request', message, { field: `${field}.${kept}` });
    }
    const url = after.approval_webhook_url;
    if (typeof url === 'string' && url !== before.approval_webhook_url)
      this.#checkWebhookUrl(url, `${field}.approval_webhook_url`);
    return settings;
  }

  /** A sentence for each stored key that looks like a misspelt policy key. */
  warnings(settings: Json | undefined): string[] {
    return this.#misspellings(Object.keys(toLevel(settings)).slice(0, maxKeysWarnedOf));
  }

  #misspellings(keys: readonly string[]): string[] {
    const found = keys.flatMap((key) => {
      const meant = this.#knownKeys.has(key) ? undefined : policyKeyNear(key);
      return meant
        ? `${JSON.stringify(key)} has no effect. Write ${meant}, or choose a name that is less like it.`
        : [];
    });
    return found.slice(0, maxMisspellings);
  }

  /** A misspelt `require_approval` would let tasks run unasked. One that is already stored blocks no other change. */
  refuseMisspellings(settings: Json, stored: Json | undefined, field: string): void {
    const [before, after] = [toLevel(stored), toLevel(settings)];
    const found = this.#misspellings(Object.keys(after).filter((key) => !isDeepStrictEqual(before[key], after[key])));
    if (found.length > 0) throw new DaemonError('invalid-request', found.join(' '), { field });
  }

  /** Every handler's addresses count, not only the selected one's, because the type can be changed later. */
  changedAddress(before: Json | undefined, after: Json | undefined): string | undefined {
    const [from, to] = [toLevel(before), toLevel(after)];
    return this.#handlers.map((handler) => changedAddress(handler, from, to)).find((key) => key !== undefined);
  }

  #addressRefusal({ role }: Principal, before: Json | undefined, after: Json | undefined): string | undefined {
    if (role === 'admin') return undefined;
    const address = this.changedAddress(before, after);
    if (address !== undefined) return `Only an admin may set, change or remove the backend address ${address}.`;
    if (this.#pools.layoutOf(before) === this.#pools.layoutOf(after)) return undefined;
    return `Only an admin may add, remove, rename or move the members in ${poolKey}.`;
  }

  /** Addresses, the members of a pool, and prices. */
  adminRefusal(principal: Principal, before: Json | undefined, after: Json | undefined): string | undefined {
    const [from, to] = [toLevel(before), toLevel(after)];
    const price = Object.keys(priceSchema.shape).find((key) => !isDeepStrictEqual(from[key], to[key]));
    if (price !== undefined && principal.role !== 'admin') return `Only an admin may set, change or remove ${price}.`;
    return this.#addressRefusal(principal, before, after);
  }

  checkAdminSettings(principal: Principal, before: Json | undefined, after: Json | undefined): void {
    const refusal = this.adminRefusal(principal, before, after);
    if (refusal !== undefined) throw new DaemonError('forbidden', refusal);
  }

  /** One that is already stored blocks no other change. */
  refusePool(defaults: Json, stored: Json | undefined): void {
    const layout = this.#pools.layoutOf(defaults);
    if (layout === undefined || layout === this.#pools.layoutOf(stored)) return;
    const message = `A pool is not inherited. Put ${poolKey} in the metadata of each agent that should use it.`;
    throw new DaemonError('invalid-request', message, { field: `setting.${poolKey}` });
  }

  /** A handler that reads another's secret, under the same key, would take it to its own backend. */
  checkSwitch({ role }: Principal, from: AgentHandler | undefined, to: AgentHandler | undefined): void {
    if (role === 'admin' || to === undefined || from === to) return;
    const reads = new Set(settingKeys(to).map(settingName));
    const shared = this.#handlers
      .flatMap((handler) => (handler === to ? [] : (handler.config.secrets ?? [])))
      .find((key) => reads.has(settingName(key)));
    if (shared === undefined) return;
    const cause = `it reads ${shared}, which is also another handler's secret`;
    throw new DaemonError('forbidden', `Only an admin may choose the agent type ${to.name}: ${cause}.`);
  }
}

/** Defaults may be incomplete, so only the values that they do give are checked. */
export async function checkGivenSettings(handlers: readonly AgentHandler[], settings: Json): Promise<void> {
  const level = toLevel(settings);
  for (const handler of handlers) {
    const { schema, secrets = [] } = handler.config;
    const given = settingKeys(handler).filter((key) => settingName(key) in level);
    const { issues = [] } = await schema['~standard'].validate(
      Object.fromEntries(given.map((key) => [key, level[settingName(key)]])),
    );
    for (const { path: [step] = [], message } of issues) {
      const key = String(typeof step === 'object' ? step.key : step);
      if (!given.includes(key)) continue;
      // Some schema libraries quote the value.
      const problem = secrets.includes(key) ? `${key} is not valid` : `${key}: ${message}`;
      throw new DaemonError('invalid-request', `The defaults need fixing: ${problem}.`);
    }
  }
}
