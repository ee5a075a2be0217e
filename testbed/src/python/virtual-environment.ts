import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { installOnce } from '../process/install-once.ts';

const run = promisify(execFile);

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
  const directory = await installOnce(name, requirements, async (directory) => {
    await run('python3', ['-m', 'venv', directory]);
    const flags = ['--quiet', '--no-compile', '--disable-pip-version-check'];
    await run(join(directory, 'bin/pip'), ['install', ...flags, ...requirements]);
  });
  return { directory, bin: (program) => join(directory, 'bin', program) };
}
