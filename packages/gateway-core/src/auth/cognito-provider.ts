import type { AuthProvider } from '../access/authenticator.ts';
import { names, principalFromClaims } from '../access/claims.ts';
import { silentLogger } from '../log-fields.ts';
import { createCognitoLogin } from './cognito-login.ts';
import { checkGroupGrants, type GroupGrants, grantsOf } from './groups.ts';
import { checkHttpUrl, createKeySet, type KeySetOptions } from './key-set.ts';
import { createJwtVerifier, invalidJwt, requireUnexpired, unverified } from './verify-jwt.ts';

/** An Amazon Cognito user pool and one of its app clients. No AWS credentials are needed. */
export interface CognitoProviderOptions extends KeySetOptions {
  userPoolId: string;
  clientId: string;
  /** Needed for password login when the app client has one. */
  clientSecret?: string;
  /** Default: the start of the pool's id. */
  region?: string;
  /** Default: `https://cognito-idp.{region}.amazonaws.com`. Keys are fetched from it too. */
  endpoint?: string;
  /** Default: a group named `admin`, `operator` or `approver` is that role, and one like `a2a#acme` that partition. */
  groups?: GroupGrants;
}

/**
 * Accepts the pool's access and ID tokens for this client, and logs in by password.
 *
 * @example
 * const provider = await createCognitoProvider({ userPoolId: 'eu-west-1_abc', clientId });
 */
export async function createCognitoProvider(options: CognitoProviderOptions): Promise<Required<AuthProvider>> {
  const { userPoolId, clientId, clientSecret, groups } = options;
  if (!/^[\w-]+_[0-9A-Za-z]+$/.test(userPoolId)) {
    throw new TypeError('The Cognito user pool id must look like us-east-1_AbCdEf123.');
  }
  if (!clientId) throw new TypeError('The Cognito app client id is empty.');
  const primaryRegion = userPoolId.slice(0, userPoolId.lastIndexOf('_'));
  const region = options.region ?? primaryRegion;
  const endpoint = options.endpoint?.replace(/\/$/, '') ?? `https://cognito-idp.${region}.amazonaws.com`;
  checkHttpUrl('Cognito endpoint', endpoint);
  checkGroupGrants(groups);
  const original = `${endpoint}/${userPoolId}`;
  // A pool signs as one or the other, and can be switched. This one always names the pool's primary region.
  const updated = `https://issuer-cognito-idp.${primaryRegion}.amazonaws.com/${userPoolId}`;
  const keysOf = (issuer: string): ReturnType<typeof createKeySet> =>
    createKeySet(() => `${issuer}/.well-known/jwks.json`, options);
  const originalKey = await keysOf(original);
  const updatedKey = options.endpoint || options.jwksUrl ? originalKey : await keysOf(updated);
  const verify = createJwtVerifier({
    key: async (token) => (unverified(token, 'claims').iss === updated ? updatedKey : originalKey)(token),
    algorithms: ['RS256'],
    issuer: [original, updated],
  });

  return {
    login: createCognitoLogin({ endpoint, clientId, clientSecret }, options.logger ?? silentLogger),
    async authenticate(request) {
      const claims = await verify(request);
      if (!claims) return undefined;
      requireUnexpired(claims);
      if (claims.token_use !== 'access' && claims.token_use !== 'id') throw invalidJwt('token_use is not access or id');
      const client = claims.token_use === 'access' ? claims.client_id : claims.aud;
      if (client !== clientId) throw invalidJwt('it is for another app client');
      // Only groups grant anything: users can often edit their own attributes, which become claims.
      const memberOf = names(claims['cognito:groups']);
      const granted = groups
        ? grantsOf(memberOf, groups)
        : { roles: memberOf, partitions: memberOf.filter((group) => group.includes('#')) };
      const { sub, exp, mayApprove } = claims;
      return { ...principalFromClaims({ sub, exp, mayApprove, ...granted }), claims };
    },
  };
}
