// Checks that packages import each other only in the allowed directions, and declare just what they import.
import { readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { type Import, importsUnder } from './imports.ts';
import { readPackages, root, type WorkspacePackage } from './workspace.ts';

const scope = '@a2a-gateway/';

function mayImport(from: string, to: string): boolean {
  if (from === 'gateway') return to !== 'testbed';
  if (from === 'a2a-daemon' || from.startsWith('protocol-')) return ['engine', 'gateway-core', 'handler'].includes(to);
  if (from === 'engine' || from === 'cli' || from.startsWith('handler-')) return to === 'handler';
  return from.startsWith('store-') && to === 'engine';
}

/** The server and the console compile against the operator API's types, and are installed without them. */
function isApiType({ file, specifier, isTypeOnly }: Import): boolean {
  return (
    isTypeOnly && specifier === `${scope}cli/api` && /^(apps.console.src|packages.a2a-daemon.src.operator)\b/.test(file)
  );
}

function packageOf(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

/** Whether an import of one of our packages names something other than an entry point. */
function isInnerPath(specifier: string): boolean {
  const target = packages.find(({ name }) => name === packageOf(specifier));
  return target !== undefined && !Object.hasOwn(target.exports ?? {}, `.${specifier.slice(target.name.length)}`);
}

function problemsOf({
  directory,
  name,
  dependencies = {},
  peerDependencies = {},
  devDependencies = {},
}: WorkspacePackage): string[] {
  const problems: string[] = [];
  const used = new Set<string>();
  for (const found of importsUnder(root, `${directory}/src`)) {
    const { file, specifier } = found;
    const dependency = packageOf(specifier);
    if (specifier.startsWith('.')) {
      if (relative(directory, join(dirname(file), specifier)).startsWith('..'))
        problems.push(`${file} reaches outside its package: ${specifier}`);
    } else if (!specifier.startsWith('node:') && !(isApiType(found) && dependency in devDependencies)) {
      used.add(dependency);
      if (dependency.startsWith(scope) && !mayImport(name.slice(scope.length), dependency.slice(scope.length))) {
        problems.push(`${file} may not import ${dependency}`);
      }
      if (isInnerPath(specifier)) problems.push(`${file} imports ${specifier}, which is not an entry point`);
      if (!(dependency in dependencies || dependency in peerDependencies))
        problems.push(`${file} imports the undeclared ${dependency}`);
    }
  }
  // A package may also install its dependencies' peers, and the types that its declarations refer to.
  const peers = Object.keys(dependencies).flatMap((dependency) => {
    const manifest = readFileSync(join(root, directory, 'node_modules', dependency, 'package.json'), 'utf8');
    return Object.keys(JSON.parse(manifest).peerDependencies ?? {});
  });
  const unused = Object.keys(dependencies).filter(
    (dependency) => !used.has(dependency.replace('@types/', '')) && !peers.includes(dependency),
  );
  return [...problems, ...unused.map((dependency) => `${name} does not use its dependency ${dependency}`)];
}

const packages = readPackages('packages/*', 'apps/*');
const problems = packages.flatMap(problemsOf);
console.log(problems.join('\n') || `The imports of ${packages.length} packages are in order.`);
process.exitCode = problems.length > 0 ? 1 : 0;
