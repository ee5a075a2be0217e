import { resolve as resolvePath } from 'node:path';
import { pathToFileURL } from 'node:url';
import { resolve } from 'import-meta-resolve';
import type { Logger } from '../logger.ts';
import type { GatewayModule } from '../module.ts';
import type { ModuleFactory } from './manifest-options.ts';

/** Runs the code that a manifest names, found as an `import` written in the manifest's folder would find it. */
export async function importModule(
  specifier: string,
  manifestFile: string,
  options: { config: unknown; logger: Logger },
): Promise<GatewayModule> {
  const exported: { default?: unknown } = await import(locate(specifier, manifestFile));
  const module = typeof exported.default === 'function' && (await (exported.default as ModuleFactory)(options));
  if (isModule(module)) return module;
  throw new Error('its default export must be a function that returns { name, entryPoints, routes }');
}

function locate(specifier: string, manifestFile: string): string {
  try {
    return resolve(specifier, pathToFileURL(resolvePath(manifestFile)).href);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new Error(
      'it is not installed in or above the manifest’s folder. Name an npm package, or a file as ./name.js; ' +
        'Python modules cannot run here',
    );
  }
}

function isModule(value: GatewayModule | false | undefined): value is GatewayModule {
  return !!value && typeof value.name === 'string' && !!value.entryPoints && Array.isArray(value.routes);
}
