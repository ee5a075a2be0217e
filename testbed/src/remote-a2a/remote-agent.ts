import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import express, { type RequestHandler } from 'express';
import { mountV1 } from './mount-v1.ts';
import { mountV03 } from './mount-v03.ts';
import { ScriptedAgent } from './scripted-agent.ts';

export interface RemoteAgentOptions {
  version?: '1.0' | '0.3';
  /** For 1.0 only. */
  binding?: 'JSONRPC' | 'HTTP+JSON';
  streaming?: boolean;
  /** The origin that the card names, if not the server's own. */
  cardOrigin?: string;
  /** Sees each request first, to play a proxy or a fault. */
  intercept?: RequestHandler;
}

export interface RemoteAgentServer {
  /** The agent's address, below a path and with no trailing slash. */
  url: string;
  token: string;
  agent: ScriptedAgent;
  requests: { path: string; headers: IncomingHttpHeaders }[];
  dropConnections(): void;
  close(): Promise<void>;
}

/** Runs the scripted agent on loopback, on the official SDK's own server. Its card is public; calls need the token. */
export async function startRemoteAgent(options: RemoteAgentOptions = {}): Promise<RemoteAgentServer> {
  const { version = '1.0', binding = 'JSONRPC', streaming = true, cardOrigin, intercept } = options;
  const path = '/agents/scripted';
  const token = randomBytes(16).toString('hex');
  const agent = new ScriptedAgent();
  const requests: RemoteAgentServer['requests'] = [];
  const router = express.Router();
  router.use('/rpc', (request, response, next) =>
    request.get('authorization') === `Bearer ${token}` ? next() : response.sendStatus(401),
  );
  const app = express().use(express.json(), (request, response, next) => {
    requests.push({ path: request.path, headers: request.headers });
    return intercept ? intercept(request, response, next) : next();
  });
  const server = app.use(path, router).listen(0, '127.0.0.1');
  await once(server, 'listening');

  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const advertised = (cardOrigin ?? origin) + path;
  if (version === '0.3') mountV03(router, agent, advertised, streaming);
  else mountV1(router, agent, advertised, streaming, binding);

  return {
    url: origin + path,
    token,
    agent,
    requests,
    dropConnections: () => server.closeAllConnections(),
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
