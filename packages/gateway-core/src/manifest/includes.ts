import { dirname, resolve } from 'node:path';
import { ConfigFileError } from '../config-error.ts';
import { type Located, partOf, readYamlFile } from '../yaml-file.ts';

class Include {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }
}

export function readManifestFile(file: string, namedAt?: string): Promise<Located> {
  return readYamlFile(file, [{ tag: '!include', resolve: (path) => new Include(path) }], namedAt);
}

/** The items of a list, with each `!include` replaced by the item or items in its file. */
export async function listItems(list: Located, parents: readonly string[] = []): Promise<Located[]> {
  const { value } = list;
  if (value instanceof Include) {
    const file = resolve(dirname(list.file), value.path);
    const chain = [...parents, resolve(list.file)];
    if (chain.includes(file)) throw new ConfigFileError([`${list.where()}: ${value.path} includes itself.`]);
    return listItems(await readManifestFile(file, list.where()), chain);
  }
  if (value === null) return [];
  if (!Array.isArray(value)) return [list];
  const items: Located[] = [];
  for (const [index, item] of value.entries()) {
    const part = partOf(list, item, index);
    items.push(...(item instanceof Include ? await listItems(part, parents) : [part]));
  }
  return items;
}
