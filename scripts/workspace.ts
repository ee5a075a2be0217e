import { globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const root = join(import.meta.dirname, '..');

export interface WorkspacePackage {
  /** Relative to the root. */
  directory: string;
  name: string;
  version?: string;
  private?: boolean;
  exports?: Record<string, string | { types: string }>;
  dependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

export function readPackages(...patterns: string[]): WorkspacePackage[] {
  const manifests = globSync(
    patterns.map((pattern) => `${pattern}/package.json`),
    { cwd: root },
  );
  return manifests
    .sort()
    .map((file) => ({ ...JSON.parse(readFileSync(join(root, file), 'utf8')), directory: dirname(file) }));
}

export function publishedPackages(): WorkspacePackage[] {
  return readPackages('packages/*', 'apps/*').filter((found) => !found.private);
}
