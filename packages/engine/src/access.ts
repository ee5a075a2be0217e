import { DaemonError } from './daemon-error.ts';

/** What a principal may do in its partitions. */
export type Role = 'admin' | 'operator' | 'approver' | 'caller';

/** Who is asking. The engine takes it as verified. It has the shape of gateway-core's `Principal`. */
export interface Principal {
  subject: string;
  role: Role;
  /** Partition keys such as `a2a#acme`, or `a2a#*` for a whole endpoint. An admin needs none. */
  partitions: readonly string[];
  /** When present, the only agents that the principal may use. */
  agents?: readonly string[];
  /** With `false`, it is a plain caller whatever its role, and can deny an approval but never give one. */
  mayApprove?: boolean;
  /** Epoch milliseconds at which the credentials stop being valid. */
  expiresAt?: number;
  /** Who made these credentials, when they are an API key. */
  issuedBy?: string;
  /** Who else has rotated that key. It counts as them too. */
  rotatedBy?: readonly string[];
  claims?: Readonly<Record<string, unknown>>;
}

/** Who is asking, and where. */
export interface Access {
  principal: Principal;
  partition: string;
  /** Set at an agent's own address, where other agents' tasks look absent. */
  agentId?: string;
}

/** Whether a tenant could have this key. Keys that start with `#` are the engine's own. */
export function isPartitionKey(key: string): boolean {
  return /^[^#\p{Cc}\p{Cs}][^\p{Cc}\p{Cs}]{0,255}$/u.test(key);
}

/** Whether any pattern covers the key: the key itself, `{endpoint}#*`, or `*` for every partition. */
export function coversPartition(patterns: readonly string[], key: string): boolean {
  return [key, key.replace(/#.*/s, '#*'), '*'].some((pattern) => patterns.includes(pattern));
}

/** Returns the access, with the role that counts, if the principal may use the partition. */
export function checkAccess(access: Access): Access {
  const { principal, partition } = access;
  if (typeof partition !== 'string' || !isPartitionKey(partition)) {
    const message = 'partition must be a key such as a2a#acme, which does not start with "#".';
    throw new DaemonError('invalid-request', message, { field: 'partition' });
  }
  if (typeof principal?.subject !== 'string' || principal.subject === '')
    throw new DaemonError('invalid-request', 'principal needs a subject.', { field: 'principal' });
  if (principal.mayApprove === false && principal.role !== 'caller')
    return checkAccess({ ...access, principal: { ...principal, role: 'caller' } });
  if (principal.role === 'admin' || coversPartition(principal.partitions ?? [], partition)) return access;
  throw new DaemonError('forbidden', `This principal may not use ${partition}. List it in the principal's partitions.`);
}

/** A manager could make a key that approves, or switch an approval rule off. */
export function isManager({ role, mayApprove }: Principal): boolean {
  return mayApprove !== false && (role === 'admin' || role === 'operator');
}

export function mayUseAgent({ agents }: Principal, agentId: string): boolean {
  return agents === undefined || agents.includes(agentId);
}

export function requireManager({ principal }: Access, action: string): void {
  if (!isManager(principal)) throw new DaemonError('forbidden', `Only an operator or admin may ${action}.`);
}

export function refuseApprover({ principal }: Access, action: string): void {
  if (principal.role === 'approver') {
    throw new DaemonError('forbidden', `An approver only sees and answers approvals. Use another role to ${action}.`);
  }
}

export function requireMayApprove({ principal }: Access): void {
  if (principal.mayApprove !== false) return;
  throw new DaemonError('forbidden', 'These credentials may never approve. A person must decide, with their own.');
}
