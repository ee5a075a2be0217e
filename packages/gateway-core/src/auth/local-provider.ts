import { hash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Authenticator, AuthProvider } from '../access/authenticator.ts';
import { principalFromClaims } from '../access/claims.ts';
import { unauthorized } from '../http/http-error.ts';
import { PasswordChecker } from './password-checker.ts';
import { defaultLifetimeSeconds, expiryAfter, type SigningOptions, secretKey, signClaims } from './sign-token.ts';
import type { LocalUser } from './users-file.ts';
import { createJwtVerifier, requireUnexpired } from './verify-jwt.ts';

/** Tokens signed with a shared secret, and the people who may log in for one. */
export interface LocalProviderOptions extends SigningOptions {
  /** The admin's login gives a token that never expires: `staticToken` if set, else a new one. */
  admin?: { username: string; password: string; staticToken?: string };
  /** During a rotation. Its tokens are accepted, and it signs none. */
  otherSecret?: string;
  /** From `loadUsers`. */
  users?: readonly LocalUser[];
  /** Lifetime of a user's token. Default: 15 minutes. */
  tokenLifetimeSeconds?: number;
}

function verifierOf(signing: SigningOptions): ReturnType<typeof createJwtVerifier> {
  const key = secretKey(signing);
  return createJwtVerifier({ key: async () => key, algorithms: [signing.algorithm ?? 'HS256'] });
}

/**
 * Sign-in with no outside service. Rejects when the static admin token is one that it would itself refuse.
 *
 * @example
 * const gateway = createGateway({ modules, ...(await createLocalProvider({ secret })) });
 */
export async function createLocalProvider(options: LocalProviderOptions): Promise<Required<AuthProvider>> {
  const { admin, users = [], tokenLifetimeSeconds = defaultLifetimeSeconds } = options;
  const verify = verifierOf(options);
  const verifyOther = options.otherSecret && verifierOf({ ...options, secret: options.otherSecret });
  const passwords = new PasswordChecker();
  expiryAfter(tokenLifetimeSeconds);

  const authenticate: Authenticator = async (request) => {
    const claims = await verify(request).catch((error) => (verifyOther ? verifyOther(request) : Promise.reject(error)));
    if (!claims) return undefined;
    if (claims.perm !== true) requireUnexpired(claims);
    const principal = principalFromClaims(claims);
    if (claims.perm === true) principal.expiresAt = undefined;
    return principal;
  };

  async function login(username: string, password: string, source?: string): Promise<string> {
    if (admin?.password && username === admin.username && sameText(password, admin.password)) {
      return admin.staticToken || signClaims({ username, role: 'admin', perm: true }, options);
    }
    const user = users.find((candidate) => candidate.username === username);
    // An unknown name is checked against someone's hash too, so that timing does not tell which names exist.
    const passwordHash = (user ?? users[0])?.passwordHash;
    const matches = passwordHash !== undefined && (await passwords.matches(password, passwordHash, source));
    if (!user || !matches) throw unauthorized('Invalid credentials');
    const { roles, partitions, agents } = user;
    return signClaims({ username, roles, partitions, agents, exp: expiryAfter(tokenLifetimeSeconds) }, options);
  }

  if (admin?.staticToken) await checkStaticToken(admin.staticToken, authenticate);
  return { authenticate, login };
}

async function checkStaticToken(token: string, authenticate: Authenticator): Promise<void> {
  const request = { headers: { authorization: `Bearer ${token}` } } as IncomingMessage;
  const problem = await authenticate(request).then(
    (principal) => (principal ? undefined : 'it contains white space'),
    (error: Error) => error.message,
  );
  if (problem) throw new TypeError(`The static admin token must be a JWT signed with the JWT secret: ${problem}.`);
}

function sameText(a: string, b: string): boolean {
  return timingSafeEqual(hash('sha256', a, 'buffer'), hash('sha256', b, 'buffer'));
}
