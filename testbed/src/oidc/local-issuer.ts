import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { OAuth2Issuer, OAuth2Service } from 'oauth2-mock-server';

export interface LocalIssuer {
  url: string;
  /** While true, every request gets a 500. */
  down: boolean;
  keyFetches: number;
  /** Publishes another signing key and returns its id. */
  addKey(algorithm?: string): Promise<string>;
  /** Signs with the first key unless told otherwise. A claim set to `undefined` is left out. */
  token(claims: Record<string, unknown>, kid?: string): Promise<string>;
  close(): Promise<void>;
}

/** oauth2-mock-server on loopback: discovery, keys at `/jwks`, and tokens at `/token`. */
export async function startLocalIssuer(): Promise<LocalIssuer> {
  const issuer = new OAuth2Issuer();
  const service = new OAuth2Service(issuer);
  const firstKey = await issuer.keys.generate('RS256');
  const server = createServer((request, response) => {
    if (request.url === '/jwks') local.keyFetches++;
    if (local.down) response.writeHead(500).end();
    else service.requestHandler(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  issuer.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const local: LocalIssuer = {
    url: issuer.url,
    down: false,
    keyFetches: 0,
    addKey: async (algorithm = 'RS256') => (await issuer.keys.generate(algorithm)).kid,
    token: (claims, kid = firstKey.kid) =>
      issuer.buildToken({ kid, scopesOrTransform: (_header, payload) => void Object.assign(payload, claims) }),
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return local;
}
