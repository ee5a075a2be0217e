import { type ResolveHookSync, registerHooks } from 'node:module';

const lent = /^(@a2a-gateway\/|zod($|\/))/;

const resolve: ResolveHookSync = (specifier, context, next) => {
  if (!lent.test(specifier)) return next(specifier, context);
  try {
    const found = next(specifier, context);
    // A gateway that runs from source resolves to TypeScript, which Node refuses to run from an installed package.
    if (!/\/node_modules\/.*\.ts$/.test(found.url)) return found;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw error;
  }
  return next(specifier, { ...context, parentURL: import.meta.url });
};

/** Imports a third party's module. It gets the gateway's Zod and `@a2a-gateway` packages unless it can use its own. */
export async function importPlugin(url: string): Promise<{ default?: unknown }> {
  const hooks = registerHooks({ resolve });
  try {
    return await import(url);
  } finally {
    hooks.deregister();
  }
}
