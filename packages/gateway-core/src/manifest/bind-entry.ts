import type { GatewayModule } from '../module.ts';
import { compilePath, pathShape } from '../routes/path-pattern.ts';
import { type BoundRoute, bindRoute } from '../routes/route-table.ts';
import type { Located } from '../yaml-file.ts';
import type { RouteEntry } from './schema.ts';

const gatewayPaths = ['/health', '/ready', '/me', '/auth/token'];

/** Turns a manifest's route into one of the module's, or adds to `problems`. */
export function bindEntry(module: GatewayModule, entry: Located<RouteEntry>, problems: string[]): BoundRoute[] {
  const refuse = (key: string, message: string): [] => {
    problems.push(`${entry.where(key)}: ${message}`);
    return [];
  };
  const { path, handler_type: type, dispatch, auth } = entry.value;
  try {
    compilePath(path);
  } catch (error) {
    return refuse('path', (error as Error).message);
  }
  if (gatewayPaths.includes(pathShape(path))) return refuse('path', `${path} is the gateway's own. Choose another.`);

  // SilvaEngine writes `package.file:function`; the function's name is the entry point's.
  const entryPoint = dispatch?.split(':').at(-1) ?? (type === 'sse' ? 'sse' : undefined);
  if (entryPoint === undefined) {
    return refuse('dispatch', `Add "dispatch", one of: ${Object.keys(module.entryPoints).join(', ')}.`);
  }

  // An entry point relies on whatever all of its own routes give it.
  const own = module.routes.filter((route) => route.entryPoint === entryPoint);
  if (own.length > 0 && !auth && own.every((route) => route.auth !== false)) {
    return refuse('auth', `"${entryPoint}" needs a signed-in caller. Remove "auth: false".`);
  }
  if (own.length > 0 && !path.includes('{endpoint_id}') && own.every((route) => route.path.includes('{endpoint_id}'))) {
    return refuse('path', `"${entryPoint}" serves a partition, so its path needs {endpoint_id}.`);
  }

  const methods = entry.value.methods ?? [type === 'sse' ? 'GET' : 'POST'];
  const { errorFields, errorHeaders } = own[0] ?? {};
  try {
    return [bindRoute(module, { path, methods, auth, entryPoint, errorFields, errorHeaders })];
  } catch (error) {
    return refuse('dispatch', (error as Error).message);
  }
}
