import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Import {
  file: string;
  specifier: string;
  /** Written as `import type` or `export type`, so that nothing of it is left to run. */
  isTypeOnly: boolean;
}

const pattern = /(?:(^(?:im|ex)port type [^;']*)?\bfrom |^import |\bimport\(|\bresolve\()'([\w@.][^'\s]*)'/gm;

/** Every import of the TypeScript files under a directory: static, dynamic and of types. */
export function importsUnder(cwd: string, directory: string): Import[] {
  return globSync(`${directory}/**/*.{ts,tsx}`, { cwd, exclude: ['**/node_modules', '**/dist'] })
    .sort()
    .flatMap((file) => {
      const code = readFileSync(join(cwd, file), 'utf8').replace(/^\s*(\/\/|\/?\*).*$/gm, '');
      return [...code.matchAll(pattern)].map(([, type, specifier = '']) => ({ file, specifier, isTypeOnly: !!type }));
    });
}
