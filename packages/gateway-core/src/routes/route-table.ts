import { HttpError } from '../http/http-error.ts';
import type { EntryPoint, GatewayModule, Route } from '../module.ts';
import { compilePath, decodeParams } from './path-pattern.ts';

/** A route with its entry point looked up. */
export interface BoundRoute {
  path: string;
  methods: readonly string[];
  auth: boolean;
  serve: EntryPoint;
}

/** Finds a request's route. Throws a 405 when only the method is wrong. */
export type RouteTable = (
  method: string,
  path: string,
) => { route: BoundRoute; params: Record<string, string> } | undefined;

export function bindRoute(module: GatewayModule, route: Route): BoundRoute {
  const serve = Object.hasOwn(module.entryPoints, route.entryPoint) ? module.entryPoints[route.entryPoint] : undefined;
  if (typeof serve !== 'function') {
    const known = Object.keys(module.entryPoints).join(', ');
    throw new TypeError(`The module "${module.name}" has no entry point "${route.entryPoint}". It has: ${known}.`);
  }
  const methods = route.methods.map((method) => method.toUpperCase());
  return { path: route.path, methods, auth: route.auth !== false, serve };
}

export function createRouteTable(routes: readonly BoundRoute[]): RouteTable {
  // Literal segments go first, so `/console/a2a` is the console's and not endpoint "console"'s. Ties keep their order.
  const entries = routes
    .map((route) => ({
      route,
      ...compilePath(route.path),
      methods: route.methods.includes('GET') ? [...route.methods, 'HEAD'] : route.methods,
    }))
    .sort((a, b) => Number(a.rank > b.rank) - Number(a.rank < b.rank));

  return (method, path) => {
    for (const { route, regex, methods } of entries) {
      const match = methods.includes(method) && regex.exec(path);
      if (match) return { route, params: decodeParams(match) };
    }
    const allowed = new Set(entries.flatMap(({ regex, methods }) => (regex.test(path) ? methods : [])));
    if (allowed.size === 0) return undefined;
    throw new HttpError(405, 'Method Not Allowed', { headers: { Allow: [...allowed].join(', ') } });
  };
}
