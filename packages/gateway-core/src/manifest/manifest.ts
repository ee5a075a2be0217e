import type { Logger } from '../logger.ts';
import type { GatewayModule } from '../module.ts';
import type { BoundRoute } from '../routes/route-table.ts';

/** What `loadManifest` read. Pass it on, with the same modules, to `createGateway` or `createRouter`. */
export interface Manifest {
  /** The third-party modules that it loaded. The gateway closes them. */
  readonly modules: readonly GatewayModule[];
  /** Every route to mount. */
  readonly routes: readonly BoundRoute[];
}

/** The default export of a package or file that a manifest names. `config` is the manifest's, unchecked. */
export type ModuleFactory = (options: { config: unknown; logger: Logger }) => GatewayModule | Promise<GatewayModule>;

/** What a manifest may refer to. */
export interface ManifestOptions {
  /** The modules that need no `package`. */
  modules: readonly GatewayModule[];
  /** Given to third-party modules. */
  logger?: Logger;
}

/**
 * Reads a YAML route manifest and runs the third-party modules that it names. Throws a `ConfigFileError` that gives
 * each mistake's file and line.
 */
export async function loadManifest(file: string, options: ManifestOptions): Promise<Manifest> {
  const { readManifest } = await import('./read-manifest.ts');
  return readManifest(file, options);
}
