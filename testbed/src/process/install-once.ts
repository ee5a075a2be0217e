import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { lock } from 'proper-lockfile';

/** Fills `.cache/<name>`, unless it already holds these pins, and returns it. Tests that run side by side take turns. */
export async function installOnce(
  name: string,
  pins: readonly string[],
  install: (directory: string) => Promise<unknown>,
): Promise<string> {
  const directory = join(import.meta.dirname, '../../../.cache', name);
  // Written last, so an interrupted install or a changed pin starts afresh.
  const receipt = join(directory, 'installed.txt');
  const wanted = pins.join('\n');
  await mkdir(dirname(directory), { recursive: true });
  const retries = { retries: 4500, factor: 1, minTimeout: 200 };
  const unlock = await lock(directory, { realpath: false, stale: 60_000, retries });
  try {
    if ((await readFile(receipt, 'utf8').catch(() => undefined)) === wanted) return directory;
    await rm(directory, { recursive: true, force: true });
    await mkdir(directory);
    await install(directory);
    await writeFile(receipt, wanted);
    return directory;
  } finally {
    await unlock();
  }
}
