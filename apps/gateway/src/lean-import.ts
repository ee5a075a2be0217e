import { registerHooks } from 'node:module';

/**
 * Runs an import that reaches drizzle-orm. To learn each file's format, Node parses the package's whole export map, and
 * drizzle's is so large that its hundred files cost as much time and memory as the rest of the gateway together.
 */
export async function leanImport<T>(load: () => Promise<T>): Promise<T> {
  const hooks = registerHooks({
    resolve(specifier, context, next) {
      const isInternal = /^\..*\.js$/.test(specifier) && context.parentURL?.includes('/node_modules/drizzle-orm/');
      if (!isInternal) return next(specifier, context);
      return { url: new URL(specifier, context.parentURL).href, format: 'module', shortCircuit: true };
    },
  });
  try {
    return await load();
  } finally {
    hooks.deregister();
  }
}
