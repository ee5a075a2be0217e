import { execFile } from 'node:child_process';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** Installs pinned npm packages into `.cache/<name>`, unless they are already there, and returns that directory. */
export async function ensurePackages(name: string, packages: readonly string[]): Promise<string> {
  const directory = join(import.meta.dirname, '../../../.cache', name);
  // Written last, so an interrupted install or a changed pin starts afresh.
  const receipt = join(directory, 'installed.txt');
  const wanted = packages.join('\n');
  if ((await readFile(receipt, 'utf8').catch(() => undefined)) === wanted) return directory;
  await rm(directory, { recursive: true, force: true });
  await mkdir(directory, { recursive: true });
  await writeFile(join(directory, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  const flags = ['--no-audit', '--no-fund', '--ignore-scripts', '--save-exact'];
  await promisify(execFile)('npm', ['install', ...flags, ...packages], { cwd: directory });
  await writeFile(receipt, wanted);
  return directory;
}
