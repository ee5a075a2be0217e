import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';

export const audience = 'urn:a2a-gateway';

interface IssuerOptions {
  /** What follows the origin in its address. */
  path?: string;
  clientSecret?: string;
  /** Added to each access token. */
  claims: object;
}

// The library's own pages load a font from another host.
const loginPage = `<!doctype html><link rel="icon" href="data:,"><title>Issuer</title><form method="post">
<input name="login" aria-label="Login"><button>Continue</button><button name="refuse">Refuse</button></form>`;

/**
 * oidc-provider on loopback. It demands PKCE, gives access tokens that last three seconds, and replaces a refresh token
 * at each use: a second use of one ends the whole sign-in. It serves once it is told the console's address.
 */
export async function startIssuer({ path = '', clientSecret, claims }: IssuerOptions) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const seen = { refreshes: 0, refusals: 0, revoked: 0 };
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });

  function serve(consoleAddress: string): void {
    const provider = new Provider(origin + path, {
      clients: [
        {
          client_id: 'console',
          client_secret: clientSecret,
          token_endpoint_auth_method: clientSecret ? 'client_secret_basic' : 'none',
          grant_types: ['authorization_code', 'refresh_token'],
          redirect_uris: [consoleAddress],
        },
      ],
      jwks: { keys: [{ ...key, kid: 'only' }] },
      routes: { jwks: '/.well-known/jwks.json' },
      cookies: { keys: ['for tests'] },
      pkce: { required: () => true },
      ttl: { AccessToken: 3, Grant: 3600, IdToken: 3600, Interaction: 3600, RefreshToken: 3600, Session: 3600 },
      issueRefreshToken: () => true,
      rotateRefreshToken: true,
      findAccount: (_context, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
      extraTokenClaims: (_context, { accountId }) => ({ username: accountId, ...claims }),
      interactions: { url: () => '/login' },
      renderError: (context, out) => Object.assign(context, { body: out }),
      features: {
        devInteractions: { enabled: false },
        revocation: { enabled: true },
        resourceIndicators: {
          defaultResource: () => audience,
          useGrantedResource: () => true,
          getResourceServerInfo: () => ({ scope: '', accessTokenFormat: 'jwt' }),
        },
      },
    });
    provider.on('grant.success', ({ oidc }) => (seen.refreshes += Number(oidc.params.grant_type === 'refresh_token')));
    provider.on('grant.error', () => (seen.refusals += 1));
    provider.on('grant.revoked', () => (seen.revoked += 1));

    async function logIn(request: IncomingMessage, response: ServerResponse): Promise<void> {
      if (request.method === 'GET') return void response.setHeader('content-type', 'text/html').end(loginPage);
      const form = new URLSearchParams(await text(request));
      const refusal = { error: 'access_denied', error_description: 'The person said no' };
      if (form.has('refuse')) return provider.interactionFinished(request, response, refusal);
      const accountId = form.get('login');
      const grant = new provider.Grant({ accountId, clientId: 'console' });
      grant.addOIDCScope('openid');
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      await provider.interactionFinished(request, response, result);
    }

    const callback = provider.callback();
    server.on('request', (request, response) => {
      if (request.url === '/login') return void logIn(request, response);
      void callback(
        Object.assign(request, { originalUrl: request.url, url: request.url!.slice(path.length) }),
        response,
      );
    });
  }

  return { origin, seen, serve, close: () => server.close().closeAllConnections() };
}
