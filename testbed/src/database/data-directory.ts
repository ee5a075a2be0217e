import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const cache = join(import.meta.dirname, '../../../.cache');
const template = join(cache, 'empty-pglite');

async function buildTemplate(): Promise<void> {
  const { PGlite } = await import('@electric-sql/pglite');
  await mkdir(cache, { recursive: true });
  const draft = await mkdtemp(`${template}-`);
  await (await PGlite.create(draft)).close();
  // Another test file may have finished its own first.
  await rename(draft, template).catch(() => rm(draft, { recursive: true }));
}

/** A new data directory whose embedded database exists but has no tables, which spares its slow first start. */
export async function createDataDirectory(): Promise<{ path: string; remove(): Promise<void> }> {
  if (!existsSync(template)) await buildTemplate();
  const path = await mkdtemp(join(tmpdir(), 'a2a-data-'));
  await cp(template, join(path, 'database'), { recursive: true });
  return { path, remove: () => rm(path, { recursive: true, force: true }) };
}
