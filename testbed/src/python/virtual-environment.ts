import { execFile } from 'node:child_process';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

const run = promisify(execFile);
const cacheDirectory = join(import.meta.dirname, '../../../.cache');

export interface VirtualEnvironment {
  directory: string;
  /** The path of an installed program, such as `python`. */
  bin(program: string): string;
}

/** Installs pinned requirements into `.cache/<name>` with the machine's `python3`, unless they are already there. */
export async function ensureVirtualEnvironment(
  name: string,
  requirements: readonly string[],
): Promise<VirtualEnvironment> {
  const directory = join(cacheDirectory, name);
  const bin = (program: string): string => join(directory, 'bin', program);
  // Written last, so an interrupted install or a changed pin starts afresh.
  const receipt = join(directory, 'installed.txt');
  const wanted = requirements.join('\n');

  if ((await readFile(receipt, 'utf8').catch(() => undefined)) !== wanted) {
    await rm(directory, { recursive: true, force: true });
    await mkdir(cacheDirectory, { recursive: true });
    await run('python3', ['-m', 'venv', directory]);
    await run(bin('pip'), ['install', '--quiet', '--no-compile', '--disable-pip-version-check', ...requirements]);
    await writeFile(receipt, wanted);
  }
  return { directory, bin };
}
