import { hash } from 'node:crypto';
import type { Login } from '../access/authenticator.ts';
import { HttpError } from '../http/http-error.ts';
import { readBody } from '../http/read-body.ts';
import { sendJson } from '../http/respond.ts';
import type { Logger } from '../logger.ts';
import type { EntryPoint } from '../module.ts';
import { addressKey } from '../rate-limit/address-key.ts';
import { createLimiter, type RateLimitOptions } from '../rate-limit/limiter.ts';
import type { BoundRoute } from '../routes/route-table.ts';

/** No larger than a request's headers may be. It draws on no memory budget, so a full one stops no login. */
const formRules = { maxBytes: 16 * 1024, stallMs: 5000, reserve: () => false };
const usernamesPerAddress = 5;
const noStore = { 'Cache-Control': 'no-store' };

interface AccountOptions {
  login: Login | undefined;
  loginLimit: RateLimitOptions;
  /** A page has no token before it logs in, and the login neither reads nor sets a cookie. */
  loginFromAnySite: boolean;
  logger: Logger;
}

export function accountRoutes({ login, loginLimit, loginFromAnySite, logger }: AccountOptions): BoundRoute[] {
  const perUser = createLimiter(loginLimit, logger);
  const perAddress = createLimiter({ ...loginLimit, limit: loginLimit.limit * usernamesPerAddress }, logger);

  const issueToken: EntryPoint = async (request, response) => {
    if (!login) throw new HttpError(404, 'This gateway has no password login. Get a token from its identity provider.');
    const form = new URLSearchParams((await readBody(request, formRules)).toString());
    const username = form.get('username');
    const password = form.get('password');
    if (!username || !password) {
      throw new HttpError(422, 'Send username and password as application/x-www-form-urlencoded.');
    }
    // Counted before the check, so that parallel guesses count. Never by name alone, or anyone could lock a user out.
    const address = `login\n${addressKey(request.ip)}`;
    const user = `${address}\n${hash('sha256', username.toLowerCase())}`;
    await perUser.take(user);
    await perAddress.take(address);
    const token = await login(username, password, address);
    perUser.giveBack(user);
    perAddress.giveBack(address);
    sendJson(response, 200, { access_token: token, token_type: 'bearer' }, noStore);
  };

  const describeCaller: EntryPoint = (request, response, { principal }) => {
    const { claims, ...access } = principal ?? {};
    const resolved = claims === undefined || 'resolved' in request.query;
    sendJson(response, 200, resolved ? access : claims, noStore);
  };

  return [
    { path: '/auth/token', methods: ['POST'], auth: false, crossSite: loginFromAnySite, serve: issueToken },
    { path: '/me', methods: ['GET'], auth: true, serve: describeCaller },
  ];
}
