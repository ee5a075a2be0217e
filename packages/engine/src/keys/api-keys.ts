import { LRUCache } from 'lru-cache';
import type { Principal, Role } from '../access.ts';
import { type Access, mayUseAgent, requireManager } from '../access.ts';
import { auditRecord, type Fields, fieldChanges, plainFields } from '../audit/audit-record.ts';
import { DaemonError } from '../daemon-error.ts';
import { isStorableName } from '../storable.ts';
import type { AuditRecord } from '../store/audit.ts';
import type { KeyRecord } from '../store/records.ts';
import type { Store } from '../store/store.ts';
import { generateKey, hashKey, keyPrefix, parseKey } from './key-format.ts';
import { endOf, readSecret, versionOf, writeSecret } from './key-secret.ts';

export interface NewKey {
  name: string;
  role: Exclude<Role, 'admin'>;
  agents?: readonly string[];
  expiresInSeconds?: number;
  /** With `false`, the key is a caller whatever `role` says, and never approves. */
  mayApprove?: boolean;
}

export interface KeyRotation {
  /** How long the old secret goes on working. Default: a day. */
  overlapSeconds?: number;
  /** Default: the key expires when it would have. */
  expiresInSeconds?: number;
}

export interface VerifiedKey {
  partition: string;
  record: KeyRecord;
  subject: string;
  /** Which of the key's secrets was shown, counted from 0. */
  version: number;
  rotatedBy?: string[];
}

/** Bounds how long a revocation on another replica goes unseen. */
const cacheMs = 750;
const maxListed = 1_000;
const defaultOverlapSeconds = 86_400;

export function keyMayApprove(record: KeyRecord): boolean {
  return readSecret(record).mayApprove;
}

/** When the secret before the last rotation stops working, or stopped. */
export function keyOverlapEnd(record: KeyRecord): Date | null {
  const { rotation } = readSecret(record);
  return rotation ? new Date(rotation.until) : null;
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
  const overlapEndsAt = keyOverlapEnd(record)?.toISOString() ?? null;
  return plainFields({ name, role, agents, mayApprove: keyMayApprove(record), overlapEndsAt, ...times });
}

function keyAudit({ principal }: Access, action: string, before: KeyRecord | undefined, after: KeyRecord): AuditRecord {
  const details = { subject: keySubject(after), changes: fieldChanges(before && fieldsOf(before), fieldsOf(after)) };
  return auditRecord(principal.subject, { action, target: after.id, details });
}

/** Makes, lists, rotates, revokes and looks up a partition's API keys. */
export class ApiKeys {
  readonly #store: Store;
  readonly #cache = new LRUCache<string, Promise<KeyRecord | undefined>>({ max: 10_000, ttl: cacheMs });
  readonly #rereads = new Map<string, Promise<KeyRecord | undefined>>();

  constructor(store: Store) {
    this.#store = store;
  }

  async create(access: Access, request: NewKey): Promise<{ record: KeyRecord; key: string }> {
    const { principal, partition } = access;
    const { name, expiresInSeconds } = request;
    const mayApprove = request.mayApprove !== false;
    const role = mayApprove ? request.role : 'caller';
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
      hash: writeSecret({ hash: hashKey(key), mayApprove }),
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

  /** Gives the key a new secret. It keeps its subject, and so its tasks and its budget. */
  async rotate(
    access: Access,
    id: string,
    request: KeyRotation = {},
  ): Promise<{ record: KeyRecord; key: string } | undefined> {
    const { principal, partition } = access;
    const { overlapSeconds = defaultOverlapSeconds, expiresInSeconds } = request;
    requireManager(access, 'rotate keys');
    if (!this.#store.keys.swap)
      throw new DaemonError('not-supported', 'This store cannot rotate keys. Make a new key, and revoke this one.');
    const seen = await this.get(access, id);
    if (!seen) return undefined;
    const isMaker = principal.subject === seen.createdBy;
    if (principal.issuedBy !== undefined || !(isMaker || principal.role === 'admin'))
      throw new DaemonError('forbidden', `Only its maker, ${seen.createdBy}, or an admin rotates this key.`);
    if (seen.revokedAt) throw new DaemonError('invalid-request', 'This key is revoked. Make a new one.');
    if (keyStatus(seen) === 'expired' && expiresInSeconds === undefined)
      throw new DaemonError('invalid-request', 'This key has expired. Give it a new lifetime as you rotate it.');

    const now = Date.now();
    const { key } = generateKey(partition, id);
    const { hash: previous, mayApprove, rotation: { version, by } = { version: 0, by: [] } } = readSecret(seen);
    const rotation = {
      version: version + 1,
      previous,
      until: Math.min(now + Math.round(overlapSeconds * 1000), seen.expiresAt?.getTime() ?? Number.POSITIVE_INFINITY),
      by: isMaker ? by : [...new Set([...by, principal.subject])],
    };
    const record = {
      ...seen,
      hash: writeSecret({ hash: hashKey(key), mayApprove, rotation }),
      expiresAt: expiresInSeconds === undefined ? seen.expiresAt : new Date(now + expiresInSeconds * 1000),
    };
    if (!(await this.#store.keys.swap(partition, record, seen, keyAudit(access, 'key.rotated', seen, record))))
      throw new DaemonError(
        'overloaded',
        'Someone else has just changed this key, so it was not rotated. Look at it, and try again.',
      );
    this.#cache.delete(`${partition}\n${id}`);
    return { record, key };
  }

  /** Nothing for text that is no key of ours, such as a JWT. It throws `forbidden` for a key that does not hold. */
  async verify(key: string): Promise<VerifiedKey | undefined> {
    if (!key.startsWith(keyPrefix)) return undefined;
    const ref = parseKey(key);
    const cached = ref && (await this.#find(ref.partition, ref.id));
    const isKnown = cached && versionOf(key, readSecret(cached)) !== undefined;
    // Another replica may have rotated it since it was read, and a new secret has to work at once.
    const record = ref && cached && !isKnown ? await this.#reread(ref.partition, ref.id) : cached;
    const secret = record && readSecret(record);
    const version = secret && versionOf(key, secret);
    if (!ref || !record || !secret || version === undefined) throw new DaemonError('forbidden', 'Invalid API key');
    const status = keyStatus(record);
    if (status !== 'active')
      throw new DaemonError('forbidden', `This API key is ${status}. Ask an operator for a new one.`);
    if (endOf(version, secret) <= Date.now())
      throw new DaemonError('forbidden', 'This API key was rotated. Use the new one.');
    return { partition: ref.partition, record, subject: keySubject(record), version, rotatedBy: secret.rotation?.by };
  }

  /** For ending a stream whose key has since expired, or been revoked or rotated. */
  async isActive(partition: string, id: string, version: number): Promise<boolean> {
    const record = await this.#find(partition, id);
    return record !== undefined && keyStatus(record) === 'active' && endOf(version, readSecret(record)) > Date.now();
  }

  /** Wrong secrets share one read at a time, so they cannot fill the database's pool. */
  #reread(partition: string, id: string): Promise<KeyRecord | undefined> {
    const name = `${partition}\n${id}`;
    const running = this.#rereads.get(name);
    if (running) return running;
    this.#cache.delete(name);
    const reading = this.#find(partition, id).finally(() => this.#rereads.delete(name));
    this.#rereads.set(name, reading);
    return reading;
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
