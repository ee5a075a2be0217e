// The checkout's `start` command loads this before the gateway. The gateway starts whether or not the build works.
import { execFileSync } from 'node:child_process';
import cluster from 'node:cluster';
import { globSync, statSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const inputs = ['src/**', 'public/**', 'index.html', '*.json', 'vite.config.ts', '../../pnpm-lock.yaml'];

function changedAt(path: string): number {
  return statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function isStale(): boolean {
  const builtAt = changedAt('../gateway/dist/web/index.html');
  return globSync(inputs, { cwd: root }).some((path) => changedAt(path) > builtAt);
}

if (cluster.isPrimary && isStale()) {
  process.stderr.write('Building the console…\n');
  try {
    const vite = join(root, 'node_modules/vite/bin/vite.js');
    // Standard output is kept for the gateway's JSON logs.
    execFileSync(process.execPath, [vite, 'build', '--logLevel', 'warn'], {
      cwd: root,
      stdio: ['ignore', 2, 2],
      timeout: 60_000,
    });
  } catch {
    process.stderr.write(
      'The console could not be built, so it is missing or out of date. "pnpm build" tries again.\n',
    );
  }
}
