import type { Request, Response } from 'express';
import { HttpError } from './http-error.ts';

const readingMethods = ['GET', 'HEAD', 'OPTIONS'];
/** A browser that has these credentials adds them to a forged request, as it does cookies. */
const addedByBrowser = /^(basic|digest|negotiate|ntlm)\b/i;

/** Throws a 403 for a write that another site's page may have forged with the visitor's cookies. */
export function refuseCrossSiteWrite(request: Request, response: Response, trustedOrigins: readonly string[]): void {
  if (readingMethods.includes(request.method) || hasOwnCredentials(request) || !isCrossSite(request)) return;
  const { origin = 'null' } = request.headers;
  if (origin !== 'null' && (trustedOrigins.includes(origin) || isNamedByHost(origin, response))) return;
  throw new HttpError(
    403,
    'A page on another site sent this request without a token. Send one as "Authorization: Bearer …", ' +
      'or list the page’s origin by name in the CORS origins.',
  );
}

/** A page can set these headers only after a CORS preflight, and `*` then makes the browser leave its cookies out. */
function hasOwnCredentials({ headers }: Request): boolean {
  return Boolean(headers['x-api-key'] || (headers.authorization && !addedByBrowser.test(headers.authorization)));
}

/** Browsers send `Sec-Fetch-Site` to secure addresses only, and `Origin` with every write. Other clients send neither. */
function isCrossSite(request: Request): boolean {
  const { origin, 'sec-fetch-site': site } = request.headers;
  if (site !== undefined) return site !== 'same-origin' && site !== 'none';
  return origin !== undefined && URL.parse(origin)?.host !== request.host?.toLowerCase();
}

/** The CORS middleware of an app that mounts the router has already let this origin send cookies. */
function isNamedByHost(origin: string, response: Response): boolean {
  return (
    response.getHeader('access-control-allow-origin') === origin &&
    String(response.getHeader('access-control-allow-credentials')) === 'true'
  );
}
