import type { Router } from 'express';
import { createDispatcher, type RouterOptions, type Serving } from './dispatcher.ts';

/** An Express router that also closes. */
export type GatewayRouter = Router & Serving;

/**
 * The modules' routes, to mount in your own Express app behind your own sign-in. Other paths fall through.
 *
 * @example
 * const router = createRouter({ modules: [daemon], authenticate: async (request) => principalOf(request) });
 * app.use('/agents', router);
 */
export function createRouter(options: RouterOptions): GatewayRouter {
  const { router, admit, openStreams, shutDown } = createDispatcher(options);
  return Object.assign(router, { admit, openStreams, close: () => shutDown() });
}
