import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import express, { type Express, type Request, type RequestHandler, type Response } from 'express';
import type { Login } from '../access/authenticator.ts';
import { allowOrigins, allowsEveryOrigin } from '../http/cors.ts';
import { createBodyDiscarder } from '../http/discard-body.ts';
import { sendJson } from '../http/respond.ts';
import { silentLogger } from '../log-fields.ts';
import { createDispatcher, type RouterOptions, type Serving } from '../routes/dispatcher.ts';
import { accountRoutes } from './account-routes.ts';
import { createReadiness } from './readiness.ts';
import { trackRequest } from './request-log.ts';

/** A router's options, and those of the server around it. */
export interface GatewayOptions extends RouterOptions {
  /** Serves `POST /auth/token`. */
  login?: Login;
  /** Failed logins for one username from one address; an address gets five times as many in all. Default: 10 a minute. */
  loginLimit?: { limit: number; windowMs?: number };
  /** Whose `X-Forwarded-*` headers to believe: addresses and subnets, or a number of hops. Default: nobody's. */
  trustProxy?: boolean | number | string | readonly string[];
  /** The name that `/health` reports. Default: `a2a-gateway`. */
  service?: string;
  /** How long `close` waits for unfinished requests once the modules have drained. Default: 5 s. */
  closeTimeoutMs?: number;
}

/** A whole HTTP server. */
export interface Gateway extends Serving {
  /** The request handler, for a server or a Lambda adapter of your own. */
  app: Express;
  /** Default: 127.0.0.1 and a free port. `url` is one that this machine can open. */
  listen(address?: { host?: string; port?: number }): Promise<{ url: string; port: number; server: Server }>;
}

const probePath = /^\/(health|ready)\/?$/;
// Longer than load balancers keep an idle connection, or they reuse one that is just closing.
const keepAliveTimeout = 75_000;

/**
 * Serves the modules' routes with `/health`, `/ready`, `/auth/token` and `/me`, request logs and a clean shutdown.
 *
 * @example
 * const gateway = createGateway({ modules: [daemon], ...(await createLocalProvider({ secret })) });
 * const { url } = await gateway.listen();
 */
export function createGateway(options: GatewayOptions): Gateway {
  const { login, logger = silentLogger, service = 'a2a-gateway' } = options;
  const loginLimit = { limit: 10, ...options.loginLimit, counter: options.rateLimit?.counter };
  const loginFromAnySite = allowsEveryOrigin(options.corsOrigins);
  const dispatcher = createDispatcher(options, accountRoutes({ login, loginLimit, loginFromAnySite, logger }));
  const notReady = createReadiness(dispatcher.modules, logger);
  const servers: Server[] = [];
  let closing = false;

  async function ready(_request: Request, response: Response): Promise<void> {
    const failed = closing ? [] : await notReady();
    if (!closing && failed.length === 0) return sendJson(response, 200, { status: 'ready' });
    const detail = closing ? 'The gateway is shutting down.' : `Not ready: ${failed.join(', ')}. The log says why.`;
    sendJson(response, 503, { status: 'unavailable', detail });
  }

  const app = express()
    .disable('x-powered-by')
    .disable('etag')
    .enable('case sensitive routing')
    .set('trust proxy', options.trustProxy ?? false);
  app.use((request, response, next) => {
    trackRequest(request, response, logger, probePath.test(request.path) ? 'debug' : 'info');
    // Sends the caller's next request to another replica.
    if (closing) response.setHeader('Connection', 'close');
    next();
  });
  if (options.corsOrigins?.length) app.use(allowOrigins(options.corsOrigins));
  const discardBody = createBodyDiscarder();
  const answer =
    (status: number, body: object, headers?: Record<string, string>): RequestHandler =>
    (request, response) => {
      discardBody(request);
      sendJson(response, status, body, headers);
    };
  app.get('/health', answer(200, { status: 'ok', service }));
  app.get('/ready', ready);
  app.all(probePath, answer(405, { detail: 'Method Not Allowed' }, { Allow: 'GET, HEAD' }));
  app.use(dispatcher.router);
  app.use(answer(404, { detail: 'Not Found' }));

  return {
    app,
    admit: dispatcher.admit,
    openStreams: dispatcher.openStreams,
    async listen({ host = '127.0.0.1', port = 0 } = {}) {
      if (closing) throw new Error('This gateway is closed. Create a new one.');
      const server = createServer({ keepAliveTimeout }, app).on('connection', dispatcher.onConnection);
      await once(server.listen({ host, port, backlog: 4096 }), 'listening');
      server.on('error', (error) => logger.error({ reason: error.message }, 'could not accept a connection'));
      servers.push(server);
      const bound = server.address() as AddressInfo;
      return { url: `http://${reachableHost(bound.address)}:${bound.port}`, port: bound.port, server };
    },
    close() {
      closing = true;
      return dispatcher.shutDown(async () => {
        await Promise.all(servers.map((server) => closeServer(server, options.closeTimeoutMs ?? 5000)));
      });
    },
  };
}

function reachableHost(address: string): string {
  if (address === '0.0.0.0' || address === '::') return 'localhost';
  return isIPv6(address) ? `[${address}]` : address;
}

async function closeServer(server: Server, timeoutMs: number): Promise<void> {
  // Node closes idle connections once; those that fall idle later would hold the server open.
  const sweep = setInterval(() => server.closeIdleConnections(), 20);
  const deadline = setTimeout(() => server.closeAllConnections(), timeoutMs);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(sweep);
  clearTimeout(deadline);
}
