import type { IncomingMessage } from 'node:http';
import type { Principal } from './principal.ts';

/**
 * Resolves to the principal, or to `undefined` when the request has no credentials of this kind, and throws an
 * `HttpError` when it has bad ones. Read only `request.headers`: bindings other than HTTP pass nothing else.
 */
export type Authenticator = (request: IncomingMessage) => Promise<Principal | undefined>;

/**
 * Exchanges a username and password for a token. Throws an `HttpError` to refuse. `source` is the same for logins from
 * one address, so that addresses can take turns.
 */
export type Login = (username: string, password: string, source?: string) => Promise<string>;

/** A way to sign in. Spread it into the options of `createGateway`. */
export interface AuthProvider {
  authenticate: Authenticator;
  login?: Login;
}

/** The token in `Authorization: Bearer …`, if any. */
export function bearerToken(request: Pick<IncomingMessage, 'headers'>): string | undefined {
  return /^bearer +(\S+) *$/i.exec(request.headers.authorization ?? '')?.[1];
}
