import express, { type ErrorRequestHandler, type RequestHandler, type Router } from 'express';
import { HttpError } from '../http/http-error.ts';
import type { EntryPoint, GatewayModule, Route } from '../module.ts';
import { compilePath } from './path-pattern.ts';

/** A route with its entry point looked up. */
export interface BoundRoute {
  path: string;
  methods: readonly string[];
  auth: boolean;
  /** Any site's page may write to it. Only for a route to which cookies mean nothing. */
  crossSite?: boolean;
  errorFields?: Route['errorFields'];
  errorHeaders?: Route['errorHeaders'];
  last?: boolean;
  serve: EntryPoint;
}

/** What `loadManifest` read. Pass it on, with the same modules, to `createGateway` or `createRouter`. */
export interface Manifest {
  /** The third-party modules that it loaded. The gateway closes them. */
  readonly modules: readonly GatewayModule[];
  /** Every route to mount. */
  readonly routes: readonly BoundRoute[];
}

export function bindRoute(module: GatewayModule, route: Route): BoundRoute {
  const serve = Object.hasOwn(module.entryPoints, route.entryPoint) ? module.entryPoints[route.entryPoint] : undefined;
  if (typeof serve !== 'function') {
    const known = Object.keys(module.entryPoints).join(', ');
    throw new TypeError(`The module "${module.name}" has no entry point "${route.entryPoint}". It has: ${known}.`);
  }
  const methods = route.methods.map((method) => method.toUpperCase());
  const { path, errorFields, errorHeaders, last } = route;
  return { path, methods, auth: route.auth !== false, errorFields, errorHeaders, last, serve };
}

/** An Express route for each. A path that is known under other methods only is passed on as a 405 error. */
export function mountRoutes(routes: readonly BoundRoute[], handlerOf: (route: BoundRoute) => RequestHandler): Router {
  // Literal segments go first, so `/console/a2a` is the console's and not endpoint "console"'s. Ties keep their order.
  const entries = routes
    .map((route) => ({ route, ...compilePath(route.path) }))
    .sort((a, b) => Number(a.rank > b.rank) - Number(a.rank < b.rank))
    .sort((a, b) => Number(a.route.last ?? false) - Number(b.route.last ?? false));

  const refuseMethod: RequestHandler = ({ path }, _response, next) => {
    const allowed = new Set(entries.flatMap(({ regex, route }) => (regex.test(path) ? route.methods : [])));
    if (allowed.size === 0) return next();
    if (allowed.has('GET')) allowed.add('HEAD');
    throw new HttpError(405, 'Method Not Allowed', { headers: { Allow: [...allowed].join(', ') } });
  };
  const explainEscape: ErrorRequestHandler = (error, _request, _response, next) =>
    next(error instanceof URIError ? new HttpError(400, 'The path has a malformed percent-escape.') : error);

  const router = express.Router();
  for (const { route, regex } of entries) {
    const mounted = router.route(regex);
    // Express has a function for every method that Node accepts. No request can have another.
    for (const method of route.methods) mounted[method.toLowerCase() as 'get']?.(handlerOf(route));
  }
  return router.use(refuseMethod, explainEscape);
}
