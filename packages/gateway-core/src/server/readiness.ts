import { describeError } from '../log-fields.ts';
import type { Logger } from '../logger.ts';
import type { GatewayModule } from '../module.ts';
import { within } from '../within.ts';

const timeoutMs = 3000;

/** Resolves to the names of the modules that are not ready. Callers share a check: the route has no rate limit. */
export function createReadiness(modules: readonly GatewayModule[], logger: Logger): () => Promise<string[]> {
  let running: Promise<string[]> | undefined;

  async function check(module: GatewayModule): Promise<string[]> {
    try {
      if (module.ready) await within(timeoutMs, module.ready());
      return [];
    } catch (error) {
      logger.warn({ module: module.name, error: describeError(error) }, 'a module is not ready');
      return [module.name];
    }
  }

  return () => {
    running ??= Promise.all(modules.map(check)).then((failed) => {
      running = undefined;
      return failed.flat();
    });
    return running;
  };
}
