import { createHmac, timingSafeEqual } from 'node:crypto';
import { type EntryPoint, HttpError } from '@a2a-gateway/gateway-core';
import type { Configuration, TokenEndpointResponse } from 'openid-client';
import { z } from 'zod';

export interface RedirectOptions {
  issuer: string;
  clientId: string;
  clientSecret?: string;
  /** Added to the authorization request. */
  parameters: Record<string, string>;
}

type Library = typeof import('openid-client');

const text = z.string().min(1).max(16_384);
const consoleAddress = z
  .url({ protocol: /^https?$/ })
  .max(16_384)
  .refine((address) => URL.parse(address)?.pathname.endsWith('/console/'));
const withRefreshToken = z.object({ refreshToken: text });
/** Anyone may call these routes, so they must not be a way to hold many connections to the issuer. */
const maxAtOnce = 32;

function refusalOf(oidc: Library, error: unknown): HttpError | undefined {
  if (error instanceof HttpError) return error;
  const isRefusal = error instanceof oidc.ResponseBodyError || error instanceof oidc.AuthorizationResponseError;
  if (!isRefusal || ['server_error', 'temporarily_unavailable'].includes(error.error)) return undefined;
  return new HttpError(400, `The identity provider refused: ${error.error_description ?? error.error}`);
}

/**
 * The authorization code flow with PKCE. The browser keeps all of its state, so any replica serves any step. The gateway
 * talks to the issuer, so the page connects to no other origin, and a client secret stays on the server.
 */
export function redirectSignIn(options: RedirectOptions | undefined): Record<string, EntryPoint> {
  let discovered: Configuration | undefined;
  let running = 0;

  function discover(oidc: Library, { issuer, clientId, clientSecret }: RedirectOptions): Promise<Configuration> {
    // By its whole address, since a Cognito pool may name either of two issuers in it.
    const url = new URL(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
    const proof = clientSecret ? oidc.ClientSecretBasic(clientSecret) : oidc.None();
    const execute = url.protocol === 'http:' ? [oidc.allowInsecureRequests] : [];
    return oidc.discovery(url, clientId, undefined, proof, { execute, timeout: 10 });
  }

  /** Marks a refresh token as the console's. Otherwise the gateway would lend its secret to one stolen from another app. */
  function mark(token: string): string {
    const key = options?.clientSecret ?? '';
    return `${createHmac('sha256', key).update(token).digest('hex')}${token}`;
  }

  function unmark(marked: string): string {
    const token = marked.slice(64);
    const [given, expected] = [Buffer.from(marked), Buffer.from(mark(token))];
    if (given.length === expected.length && timingSafeEqual(given, expected)) return token;
    throw new HttpError(400, 'This refresh token is not from the console. Sign in again.');
  }

  function showTokens({ access_token, refresh_token }: TokenEndpointResponse): object {
    return { token: access_token, refreshToken: refresh_token && mark(refresh_token) };
  }

  function step<Body>(
    schema: z.ZodType<Body>,
    serve: (body: Body, oidc: Library, client: Configuration) => Promise<object>,
  ): EntryPoint {
    return async (_request, response, { readJson, logger }) => {
      if (!options) throw new HttpError(404, 'This gateway has no sign-in by redirect.');
      const { data, error } = schema.safeParse(await readJson());
      if (error) throw new HttpError(400, `The request needs a valid ${error.issues[0]?.path.join('.') || 'body'}.`);
      const oidc = await import('openid-client');
      if (running >= maxAtOnce) throw new HttpError(429, 'Too many people are signing in. Try again in a moment.');
      running += 1;
      try {
        discovered ??= await discover(oidc, options);
        response.set('Cache-Control', 'no-store').json(await serve(data, oidc, discovered));
      } catch (failure) {
        const refusal = refusalOf(oidc, failure);
        if (refusal) throw refusal;
        // The error itself may hold the issuer's reply, and so tokens.
        logger.warn({ reason: String(failure) }, 'A sign-in by redirect failed');
        throw new HttpError(502, 'The identity provider gave no usable answer. The gateway’s log says why.');
      } finally {
        running -= 1;
      }
    };
  }

  const resource = options?.parameters.resource;
  const forResource = resource === undefined ? undefined : { resource };
  return {
    start: step(z.object({ address: consoleAddress }), async ({ address }, oidc, client) => {
      const [verifier, state] = [oidc.randomPKCECodeVerifier(), oidc.randomState()];
      const url = oidc.buildAuthorizationUrl(client, {
        ...options?.parameters,
        redirect_uri: address,
        code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
        code_challenge_method: 'S256',
        state,
      });
      return { url, verifier, state };
    }),
    finish: step(z.object({ address: consoleAddress, verifier: text, state: text }), async (body, oidc, client) => {
      const checks = { pkceCodeVerifier: body.verifier, expectedState: body.state };
      return showTokens(await oidc.authorizationCodeGrant(client, new URL(body.address), checks, forResource));
    }),
    refresh: step(withRefreshToken, async ({ refreshToken }, oidc, client) =>
      showTokens(await oidc.refreshTokenGrant(client, unmark(refreshToken), forResource)),
    ),
    revoke: step(withRefreshToken, async ({ refreshToken }, oidc, client) => {
      if (client.serverMetadata().revocation_endpoint) await oidc.tokenRevocation(client, unmark(refreshToken));
      return {};
    }),
  };
}
