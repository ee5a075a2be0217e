import { LRUCache } from 'lru-cache';
import type { Principal, Role } from '../access.ts';
import { type Access, mayUseAgent, requireManager } from '../access.ts';
import { auditRecord, type Fields, fieldChanges, plainFields } from '../audit/audit-record.ts';
import { DaemonError } from '../daemon-error.ts';
import { isStorableName } from '../storable.ts';
import type { AuditRecord } from '../store/audit.ts';
import type { KeyRecord } from '../store/records.ts';
import type { Store } from '../store/store.ts';
import { generateKey, hashKey, keyPrefix, matchesHash, parseKey } from './key-format.ts';

export interface NewKey {
  name: string;
  role: Exclude<Role, 'admin'>;
  agents?: readonly string[];
  expiresInSeconds?: number;
  /** With `false`, the key is a caller whatever `role` says, and never approves. */
  mayApprove?: boolean;
}

/** Bounds how long a revocation on another replica goes unseen. */
const cacheMs = 750;
const maxListed = 1_000;
/**
 * Comes before the hash of a key that may not approve. The first release would ignore a field of its own and let the
 * key approve; this way it finds no matching hash, and refuses the key.
 */
const noApproveMark = 'no-approve:';

export function keyMayApprove({ hash }: KeyRecord): boolean {
  return !hash.startsWith(noApproveMark);
}

export function keyStatus({ revokedAt, expiresAt }: KeyRecord): 'active' | 'expired' | 'revoked' {
  if (revokedAt) return 'revoked';
  return expiresAt && expiresAt.getTime() <= Date.now() ? 'expired' : 'active';
}

export function keySubject({ name, id }: KeyRecord): string {
  return `key:${name}/${id}`;
}

function covers(principal: Principal, agents: readonly string[] | null): boolean {
  return agents ? agents.every((id) => mayUseAgent(principal, id)) : principal.agents === undefined;
}

function fieldsOf(record: KeyRecord): Fields {
  const { name, role, agents, expiresAt, revokedAt } = record;
  const times = { expiresAt: expiresAt?.toISOString() ?? null, revokedAt: revokedAt?.toISOString() ?? null };
  return plainFields({ name, role, agents, mayApprove: keyMayApprove(record), ...times });
}

function keyAudit({ principal }: Access, action: string, before: KeyRecord | undefined, after: KeyRecord): AuditRecord {
  const details = { subject: keySubject(after), changes: fieldChanges(before && fieldsOf(before), fieldsOf(after)) };
  return auditRecord(principal.subject, { action, target: after.id, details });
}

/** Makes, lists, revokes and looks up a partition's API keys. */
export class ApiKeys {
  readonly #store: Store;
  readonly #cache = new LRUCache<string, Promise<KeyRecord | undefined>>({ max: 10_000, ttl: cacheMs });

  constructor(store: Store) {
    this.#store = store;
  }

  async create(access: Access, request: NewKey): Promise<{ record: KeyRecord; key: string }> {
    const { principal, partition } = access;
    const { name, expiresInSeconds } = request;
    const [role, mark] = request.mayApprove === false ? ['caller', noApproveMark] : [request.role, ''];
    requireManager(access, 'make keys');
    // Otherwise a stolen key would outlive its revocation.
    if (principal.issuedBy !== undefined)
      throw new DaemonError('forbidden', 'An API key cannot make keys. Sign in as an operator or admin.');
    const named = request.agents ?? principal.agents;
    const agents = named ? [...new Set(named)] : null;
    if (!covers(principal, agents))
      throw new DaemonError('forbidden', 'A key may only have agents that its maker may use.', { field: 'agents' });

    const { id, key } = generateKey(partition);
    const createdAt = new Date();
    const record: KeyRecord = {
      ...{ id, name, role, agents, createdAt },
      hash: mark + hashKey(key),
      createdBy: principal.subject,
      expiresAt: expiresInSeconds === undefined ? null : new Date(createdAt.getTime() + expiresInSeconds * 1000),
      revokedAt: null,
    };
    await this.#store.keys.put(partition, record, keyAudit(access, 'key.created', undefined, record));
    return { record, key };
  }

  async list(access: Access): Promise<KeyRecord[]> {
    requireManager(access, 'list keys');
    const records = await this.#store.keys.list(access.partition, {}, { offset: 0, limit: maxListed });
    return records.filter(({ agents }) => covers(access.principal, agents));
  }

  async get(access: Access, id: string): Promise<KeyRecord | undefined> {
    requireManager(access, 'read keys');
    const record = isStorableName(id) ? await this.#store.keys.get(access.partition, id) : undefined;
    return record && covers(access.principal, record.agents) ? record : undefined;
  }

  /** The row stays, to say who a past task's caller was. */
  async revoke(access: Access, id: string): Promise<KeyRecord | undefined> {
    requireManager(access, 'revoke keys');
    const record = await this.get(access, id);
    if (!record) return undefined;
    const revoked = { ...record, revokedAt: record.revokedAt ?? new Date() };
    if (!record.revokedAt)
      await this.#store.keys.put(access.partition, revoked, keyAudit(access, 'key.revoked', record, revoked));
    this.#cache.delete(`${access.partition}\n${id}`);
    return revoked;
  }

  /** Nothing for text that is no key of ours, such as a JWT. It throws `forbidden` for a key that does not hold. */
  async verify(key: string): Promise<{ partition: string; record: KeyRecord; subject: string } | undefined> {
    if (!key.startsWith(keyPrefix)) return undefined;
    const ref = parseKey(key);
    const record = ref && (await this.#find(ref.partition, ref.id));
    if (!ref || !record || !matchesHash(key, record.hash.replace(noApproveMark, '')))
      throw new DaemonError('forbidden', 'Invalid API key');
    const status = keyStatus(record);
    if (status === 'active') return { partition: ref.partition, record, subject: keySubject(record) };
    throw new DaemonError('forbidden', `This API key is ${status}. Ask an operator for a new one.`);
  }

  /** For ending a stream whose key has since expired or been revoked. */
  async isActive(partition: string, id: string): Promise<boolean> {
    const record = await this.#find(partition, id);
    return record !== undefined && keyStatus(record) === 'active';
  }

  #find(partition: string, id: string): Promise<KeyRecord | undefined> {
    const name = `${partition}\n${id}`;
    const cached = this.#cache.get(name);
    if (cached) return cached;
    const loading = this.#store.keys.get(partition, id);
    this.#cache.set(name, loading);
    loading.catch(() => this.#cache.delete(name));
    return loading;
  }
}
