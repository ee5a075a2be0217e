import type { Manifest } from '../routes/route-table.ts';
import type { ManifestOptions } from './manifest-options.ts';

/**
 * Reads a YAML route manifest and runs the third-party modules that it names. Throws a `ConfigFileError` that gives
 * each mistake's file and line.
 *
 * @example
 * const gateway = createGateway({ modules, authenticate, manifest: await loadManifest('routes.yaml', { modules }) });
 */
export async function loadManifest(file: string, options: ManifestOptions): Promise<Manifest> {
  const { readManifest } = await import('./read-manifest.ts');
  return readManifest(file, options);
}
