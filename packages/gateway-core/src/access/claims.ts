import { unauthorized } from '../http/http-error.ts';
import { type Principal, type Role, withEffectiveRole } from './principal.ts';

export type Claims = Readonly<Record<string, unknown>>;

const validSubject = /^[^\p{Cc}\p{Cs}]{1,256}$/u;
const strongestFirst = ['admin', 'operator', 'approver'] as const;

/**
 * Reads `sub` or `username`, `role` or `roles`, `partitions`, `agents`, `mayApprove` and `exp` from claims that
 * are already verified. Throws a 401 `HttpError` when they name no usable subject.
 */
export function principalFromClaims(claims: Claims): Principal {
  // Some issuers write every claim as text, and an unreadable value restricts rather than allows.
  const mayApprove = ['true', true].includes((claims.mayApprove ?? true) as string | boolean);
  const subject = claims.sub ?? claims.username ?? (mayApprove ? undefined : claims.caller);
  if (!isSubject(subject)) {
    throw unauthorized(
      'Invalid JWT ("sub" or "username" must be well-formed text of 1 to 256 characters, with no control characters)',
    );
  }
  const principal: Principal = {
    subject,
    role: strongestRole([...names(claims.role), ...names(claims.roles)]),
    partitions: names(claims.partitions),
    claims,
  };
  // An unreadable `agents` claim allows no agent rather than all.
  if (claims.agents !== undefined && claims.agents !== null) principal.agents = names(claims.agents).filter(isSubject);
  if (typeof claims.exp === 'number') principal.expiresAt = claims.exp * 1000;
  if (!mayApprove) principal.mayApprove = false;
  return withEffectiveRole(principal);
}

export function isSubject(value: unknown): value is string {
  return typeof value === 'string' && validSubject.test(value);
}

/** Issuers write a list of one as a plain string. */
export function names(claim: unknown): string[] {
  return (Array.isArray(claim) ? claim : [claim]).filter((item) => typeof item === 'string');
}

function strongestRole(roles: readonly string[]): Role {
  return strongestFirst.find((role) => roles.includes(role)) ?? 'caller';
}
