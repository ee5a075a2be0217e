import type { Claims } from '../access/claims.ts';
import { clockSkewSeconds, invalidJwt, type JwtRules, unverified } from './verify-jwt.ts';

const algorithms = ['EdDSA', 'Ed25519'];

export function isEdDsa(token: string): boolean {
  return algorithms.some((name) => name === unverified(token, 'header').alg);
}

/** passport-jwt verifies with jsonwebtoken, which has no EdDSA. */
export async function verifyEdDsa(token: string, rules: Omit<JwtRules, 'algorithms'>): Promise<Claims> {
  const { issuer, audience } = rules;
  const [{ jwtVerify }, key] = await Promise.all([import('jose/jwt/verify'), rules.key(token)]);
  try {
    return (await jwtVerify(token, key, { algorithms, issuer, audience, clockTolerance: clockSkewSeconds })).payload;
  } catch (error) {
    // Only these are sure not to quote the token.
    const explained = error instanceof Error && ['JWTClaimValidationFailed', 'JWTExpired'].includes(error.name);
    throw invalidJwt(explained ? error.message : 'invalid signature');
  }
}
