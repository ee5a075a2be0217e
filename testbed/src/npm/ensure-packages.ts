import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { installOnce } from '../process/install-once.ts';

/** Installs pinned npm packages into `.cache/<name>`, unless they are already there, and returns that directory. */
export function ensurePackages(name: string, packages: readonly string[]): Promise<string> {
  return installOnce(name, packages, async (directory) => {
    await writeFile(join(directory, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
    const flags = ['--no-audit', '--no-fund', '--no-update-notifier', '--ignore-scripts', '--save-exact'];
    await promisify(execFile)('npm', ['install', ...flags, ...packages], { cwd: directory });
  });
}
