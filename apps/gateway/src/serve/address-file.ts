import { rmSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const addressFile = (dataDirectory: string): string => join(dataDirectory, 'address');

/** Lets the command line in another terminal find a gateway that was given its port on its own command line. */
export async function recordAddress(dataDirectory: string, url: string): Promise<void> {
  await writeFile(addressFile(dataDirectory), `${url}\n`);
  process.once('exit', () => rmSync(addressFile(dataDirectory), { force: true }));
}

export async function recordedAddress(dataDirectory: string): Promise<string | undefined> {
  return (await readFile(addressFile(dataDirectory), 'utf8').catch(() => '')).trim() || undefined;
}
