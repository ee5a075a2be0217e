/** What a principal may do in its partitions. Any unknown role in a token is a `caller`. */
export type Role = 'admin' | 'operator' | 'approver' | 'caller';

/** Who is asking, taken from verified credentials. */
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
  /** The token's claims, for `/me`. */
  claims?: Readonly<Record<string, unknown>>;
}

/** With any stronger role, credentials that may not approve could make others that may. */
export function withEffectiveRole(principal: Principal): Principal {
  return principal.mayApprove === false ? { ...principal, role: 'caller' } : principal;
}
