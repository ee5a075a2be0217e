import type { Logger } from '../logger.ts';
import type { GatewayModule } from '../module.ts';

/** The default export of a package or file that a manifest names. `config` is the manifest's, unchecked. */
export type ModuleFactory = (options: { config: unknown; logger: Logger }) => GatewayModule | Promise<GatewayModule>;

/** What a manifest may refer to. */
export interface ManifestOptions {
  /** The modules that need no `package`. */
  modules: readonly GatewayModule[];
  /** Given to third-party modules. */
  logger?: Logger;
}
