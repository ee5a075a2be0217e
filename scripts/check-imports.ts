// Checks that packages import each other only in the allowed directions, and declare just what they import.
import { globSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { readPackages, root, type WorkspacePackage } from './workspace.ts';

const scope = '@a2a-gateway/';

function mayImport(from: string, to: string): boolean {
  if (from === 'gateway') return to !== 'testbed';
  if (from === 'a2a-daemon' || from.startsWith('protocol-')) return ['engine', 'gateway-core', 'handler'].includes(to);
  if (from === 'engine' || from === 'cli' || from.startsWith('handler-')) return to === 'handler';
  return from.startsWith('store-') && to === 'engine';
}

function importsOf(file: string): string[] {
  const code = readFileSync(join(root, file), 'utf8').replace(/^\s*(\/\/|\/?\*).*$/gm, '');
  return [...code.matchAll(/(?:\bfrom |^import |\bimport\(|\bresolve\()'([\w@.][^'\s]*)'/gm)].map(
    ([, name = '']) => name,
  );
}

function problemsOf({ directory, name, dependencies = {}, peerDependencies = {} }: WorkspacePackage): string[] {
  const problems: string[] = [];
  const used = new Set<string>();
  for (const file of globSync(`${directory}/src/**/*.{ts,tsx}`, { cwd: root })) {
    for (const specifier of importsOf(file)) {
      if (specifier.startsWith('.')) {
        const target = join(dirname(file), specifier);
        if (relative(directory, target).startsWith('..'))
          problems.push(`${file} reaches outside its package: ${specifier}`);
      } else if (!specifier.startsWith('node:')) {
        const dependency = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
        used.add(dependency);
        if (dependency.startsWith(scope) && !mayImport(name.slice(scope.length), dependency.slice(scope.length))) {
          problems.push(`${file} may not import ${dependency}`);
        }
        if (!(dependency in dependencies || dependency in peerDependencies))
          problems.push(`${file} imports the undeclared ${dependency}`);
      }
    }
  }
  // A package may also install another's optional peers, and the types that its declarations refer to.
  const peers = packages.flatMap((other) =>
    other.name in dependencies ? Object.keys(other.peerDependencies ?? {}) : [],
  );
  const unused = Object.keys(dependencies).filter(
    (dependency) => !used.has(dependency.replace('@types/', '')) && !peers.includes(dependency),
  );
  return [...problems, ...unused.map((dependency) => `${name} does not use its dependency ${dependency}`)];
}

const packages = readPackages('packages/*', 'apps/*');
const problems = packages.flatMap(problemsOf);
console.log(problems.join('\n') || `The imports of ${packages.length} packages are in order.`);
process.exitCode = problems.length > 0 ? 1 : 0;
