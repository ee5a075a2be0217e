import { type AuthProvider, bearerToken } from '../access/authenticator.ts';
import { type Claims, names, principalFromClaims } from '../access/claims.ts';
import { checkGroupGrants, type GroupGrants, grantsOf } from './groups.ts';
import { checkHttpUrl, createKeySet, fetchJson, type KeySetOptions } from './key-set.ts';
import { isEdDsa, verifyEdDsa } from './verify-eddsa.ts';
import { createJwtVerifier, requireUnexpired } from './verify-jwt.ts';

/** An OpenID Connect issuer whose access tokens are JWTs. */
export interface OidcProviderOptions extends KeySetOptions {
  /** Exactly as in its tokens' `iss`, with any trailing slash. */
  issuer: string;
  /** A token's `aud` must name this, or one of these. */
  audience: string | readonly string[];
  /** Other names for these claims: a whole name, or a path such as `realm_access.roles`. */
  claims?: { roles?: string; partitions?: string; agents?: string; groups?: string };
  /** Adds roles and partitions by the `groups` claim. */
  groups?: GroupGrants;
}

/**
 * Accepts an issuer's tokens. It first contacts the issuer on the first request, so an outage cannot stop a start.
 *
 * @example
 * const provider = await createOidcProvider({ issuer: 'https://id.example.com', audience: 'agents' });
 */
export async function createOidcProvider(options: OidcProviderOptions): Promise<AuthProvider> {
  const { issuer, claims: renamed = {}, groups = {} } = options;
  const audience = [options.audience].flat().filter(Boolean);
  checkHttpUrl('OIDC issuer', issuer);
  if (audience.length === 0) throw new TypeError('Set the OIDC audience, or tokens for any other app would work here.');
  checkGroupGrants(groups);
  const rules = { key: await createKeySet(() => discoverJwksUrl(issuer), options), issuer, audience };
  const verify = createJwtVerifier({
    ...rules,
    algorithms: ['RS256', 'RS384', 'RS512', 'PS256', 'PS384', 'PS512', 'ES256', 'ES384', 'ES512'],
  });

  return {
    async authenticate(request) {
      const token = bearerToken(request);
      const claims = await (token && isEdDsa(token) ? verifyEdDsa(token, rules) : verify(request));
      if (!claims) return undefined;
      requireUnexpired(claims);
      const granted = grantsOf(names(claimAt(claims, renamed.groups ?? 'groups')), groups);
      const principal = principalFromClaims({
        sub: claims.sub ?? claims.username,
        exp: claims.exp,
        mayApprove: claims.mayApprove,
        role: renamed.roles === undefined ? claims.role : undefined,
        roles: [...names(claimAt(claims, renamed.roles ?? 'roles')), ...granted.roles],
        partitions: [...names(claimAt(claims, renamed.partitions ?? 'partitions')), ...granted.partitions],
        agents: claimAt(claims, renamed.agents ?? 'agents'),
      });
      return { ...principal, claims };
    },
  };
}

async function discoverJwksUrl(issuer: string): Promise<string> {
  const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
  const document = await fetchJson<{ issuer?: unknown; jwks_uri?: unknown }>(url);
  if (document.issuer !== issuer) throw new Error(`Set the issuer to ${document.issuer}, as ${url} has it`);
  if (typeof document.jwks_uri !== 'string') throw new Error(`${url} has no jwks_uri`);
  return document.jwks_uri;
}

function claimAt(claims: Claims, name: string): unknown {
  // OAuth writes scopes as one string. Any other claim stays whole, or a group "not admin" would make an admin.
  const scopes = name === 'scp' || name === 'scope' ? claims[name] : undefined;
  if (typeof scopes === 'string') return scopes.split(' ').filter(Boolean);
  // Namespaced claims, such as `https://example.com/roles`, have dots of their own.
  if (Object.hasOwn(claims, name)) return claims[name];
  return name.split('.').reduce<unknown>((value, step) => (value as Claims | undefined)?.[step], claims);
}
