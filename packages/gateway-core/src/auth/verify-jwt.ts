import type { KeyObject } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import passports from 'passport';
import { Strategy, type StrategyOptionsWithoutRequest } from 'passport-jwt';
import { bearerToken } from '../access/authenticator.ts';
import type { Claims } from '../access/claims.ts';
import { type HttpError, isHttpError, unauthorized } from '../http/http-error.ts';

export interface JwtRules {
  /** The token is not yet verified: use it only to choose the key. */
  key(token: string): Promise<KeyObject>;
  algorithms: NonNullable<StrategyOptionsWithoutRequest['algorithms']>;
  issuer?: string | string[];
  audience?: string | string[];
}

export const clockSkewSeconds = 30;

export function invalidJwt(reason: string): HttpError {
  return unauthorized(`Invalid JWT (${reason})`);
}

/** Verifies the bearer token, except for its expiry: that rule differs by provider, so call `requireUnexpired`. */
export function createJwtVerifier(rules: JwtRules): (request: IncomingMessage) => Promise<Claims | undefined> {
  const strategy = new Strategy(
    {
      jwtFromRequest: (request: IncomingMessage) => bearerToken(request) ?? null,
      // The types omit KeyObject, which verifies five times faster than a string that is parsed every time.
      secretOrKeyProvider: (_request, token: string, done) =>
        void rules
          .key(token)
          .then((key) => done(null, key as unknown as Buffer))
          .catch(done),
      algorithms: rules.algorithms,
      issuer: rules.issuer,
      audience: rules.audience,
      ignoreExpiration: true,
      jsonWebTokenOptions: { clockTolerance: clockSkewSeconds },
    },
    (claims: unknown, done) => done(null, typeof claims === 'object' && claims),
  );
  const passport = new passports.Authenticator().use(strategy);

  return (request) =>
    new Promise((resolve, reject) => {
      if (bearerToken(request) === undefined) return resolve(undefined);
      const done = (error: unknown, claims?: Claims | false, failure?: unknown): void => {
        if (claims) resolve(claims);
        else reject(refusal(error ?? failure));
      };
      const sessionManager: unknown = Reflect.get(request, '_sessionManager');
      passport.authenticate('jwt', { session: false }, done)(request, undefined, done);
      // Passport has just replaced this, and `request.login` of a host app's own Passport would use ours.
      Reflect.set(request, '_sessionManager', sessionManager);
    });
}

/** For choosing a key. Anyone can write these. */
export function unverified(token: string, part: 'header' | 'claims'): Claims {
  try {
    return { ...JSON.parse(Buffer.from(token.split('.', 2)[part === 'header' ? 0 : 1] ?? '', 'base64url').toString()) };
  } catch {
    throw invalidJwt('jwt malformed');
  }
}

export function requireUnexpired(claims: Claims): void {
  if (typeof claims.exp !== 'number') throw invalidJwt('it has no expiry');
  if (claims.exp * 1000 <= Date.now()) throw invalidJwt('it has expired');
}

function refusal(failure: unknown): HttpError {
  if (isHttpError(failure)) return failure;
  // Other errors come from parsing, and quote the token.
  const explained = failure instanceof Error && ['JsonWebTokenError', 'NotBeforeError'].includes(failure.name);
  return invalidJwt(explained ? failure.message : 'jwt malformed');
}
