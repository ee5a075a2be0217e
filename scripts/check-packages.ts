// Uses the built packages as a stranger would: from tarballs, and from a git URL, in empty folders outside the checkout.
import assert from 'node:assert/strict';
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { SendMessageRequest, type Task, TaskState } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { createDataDirectory } from '../testbed/src/database/data-directory.ts';
import { signTestToken, testSecret } from '../testbed/src/gateway/gateway-process.ts';
import { startFakeHermes } from '../testbed/src/hermes/fake-hermes.ts';
import { publishedPackages, readPackages, root, type WorkspacePackage } from './workspace.ts';

const scratch = mkdtempSync(join(tmpdir(), 'a2a-packages-'));
const packages = publishedPackages();

function run(cwd: string, [command = '', ...args]: string[], env = {}): void {
  // pnpm's own settings would otherwise reach npm as unknown options.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^p?npm_(?!config_(registry|cache|userconfig))/.test(name),
  );
  execFileSync(command, args, { cwd, stdio: 'inherit', env: { ...Object.fromEntries(inherited), ...env } });
}

function install(name: string, specifiers: string[]): string {
  const folder = join(scratch, name);
  const isNew = mkdirSync(folder, { recursive: true });
  if (isNew) writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  run(folder, ['npm', 'install', '--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error', ...specifiers]);
  return folder;
}

/** The installed binary serves the console, runs a client command, and takes a task through an approval on Hermes. */
async function checkBinary(folder: string): Promise<void> {
  const [hermes, data] = await Promise.all([startFakeHermes(), createDataDirectory()]);
  hermes.on('tidy', [{ approval: 'rm old.log' }, 'Tidied.']);
  const backend = { HERMES_API_URL: hermes.url, HERMES_API_KEY: hermes.apiKey };
  const env = {
    PATH: process.env.PATH,
    GATEWAY_PORT: '0',
    GATEWAY_DATA_DIR: data.path,
    JWT_SECRET_KEY: testSecret,
    ...backend,
  };
  const binary = join(folder, 'node_modules/.bin/a2a-gateway');
  const gateway = spawn(binary, ['serve'], {
    cwd: folder,
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(gateway, 'close');
  try {
    let output = '';
    const url = await new Promise<string>((resolve, reject) => {
      gateway.stderr.on('data', (chunk) => {
        output += chunk;
        const address = /is listening on (\S+)\n/.exec(output)?.[1];
        if (address) resolve(address);
      });
      exited.then(() => reject(new Error(`The binary exited:\n${output}`)), reject);
    });
    const client = await new ClientFactory().createFromUrl(`${url}/a2a/acme/agents/a2a-hermes-agent/`);
    const send = async (text: string, taskId?: string): Promise<Task> => {
      const request = SendMessageRequest.fromJSON({
        message: { messageId: text, role: 'ROLE_USER', parts: [{ text }], taskId },
      });
      return (await client.sendMessage(request, {
        serviceParameters: { authorization: `Bearer ${signTestToken()}` },
      })) as Task;
    };
    const paused = await send('tidy');
    assert.equal(paused.status?.state, TaskState.TASK_STATE_INPUT_REQUIRED);
    assert.equal((await send('approve', paused.id)).artifacts[0]?.parts[0]?.content?.value, 'Tidied.');
    assert.match(await (await fetch(`${url}/console/`)).text(), /<script/);
    const list = ['tasks', 'list', '--url', url, '--partition', 'a2a#acme', '--json'];
    assert.ok((await promisify(execFile)(binary, list, { cwd: folder, env })).stdout.includes(paused.id));
  } finally {
    gateway.kill();
    await exited;
    await Promise.all([hermes.close(), data.remove()]);
  }
}

const tarballFolder = join(scratch, 'tarballs');
const tarballOf = ({ name, version }: WorkspacePackage): string =>
  join(tarballFolder, `${name.slice(1).replace('/', '-')}-${version}.tgz`);

/** These packages of ours, and those that they depend on. */
function withDependencies(names: string[]): WorkspacePackage[] {
  const named = packages.filter(({ name }) => names.includes(name));
  return [...new Set(named.flatMap((one) => [one, ...withDependencies(Object.keys(one.dependencies ?? {}))]))];
}

/** Adds dependencies to a project, with no more of ours than they need: another could hide one that is missing. */
function addTo(project: string, dependencies: Record<string, string>): string {
  const ours = withDependencies(Object.keys(dependencies));
  const others = Object.entries({ ...dependencies, '@types/node': '24' })
    .filter(([name]) => !ours.some((one) => one.name === name))
    .map(([name, range]) => `${name}@${range}`);
  return install(project, [...ours.map(tarballOf), ...others]);
}

function checkTypes(folder: string, path: string): void {
  const compilerOptions = {
    module: 'nodenext',
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    types: ['node'],
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, include: [path] }));
  run(folder, ['tsc']);
}

/** Every entry point of these packages compiles and loads. */
function checkEntryPoints(project: string, wanted: WorkspacePackage[]): string {
  // The engine's store contract runs in its user's Vitest.
  const tools = wanted.flatMap(({ peerDependencies: peers, devDependencies: tested }) =>
    peers?.vitest ? [['vitest', tested?.vitest]] : [],
  );
  const folder = addTo(project, Object.fromEntries([...wanted.map(({ name }) => [name, '*']), ...tools]));
  const entryPoints = wanted
    .flatMap(({ name, exports = {} }) => Object.keys(exports).map((subpath) => join(name, subpath)))
    .filter((specifier) => !specifier.endsWith('.json'));
  writeFileSync(join(folder, 'entry-points.ts'), entryPoints.map((name) => `import '${name}';\n`).join(''));
  checkTypes(folder, 'entry-points.ts');
  run(folder, ['node', 'entry-points.ts']);
  return folder;
}

async function checkTarballs(): Promise<void> {
  const filters = packages.flatMap(({ name }) => ['--filter', name]);
  run(root, ['pnpm', ...filters, '--silent', 'pack', '--pack-destination', tarballFolder]);
  for (const one of packages) run(root, ['publint', '--strict', tarballOf(one)]);
  for (const alone of ['engine', 'cli']) checkEntryPoints(alone, readPackages(`packages/${alone}`));

  const folder = addTo('app', readPackages('examples')[0]?.dependencies ?? {});
  cpSync(join(root, 'examples/src'), join(folder, 'src'), { recursive: true });
  checkTypes(folder, 'src');
  run(root, ['vitest', 'run', '--project', 'default', 'examples/'], { INSTALLED_EXAMPLES: join(folder, 'src') });

  await checkBinary(checkEntryPoints('app', packages));
}

try {
  await checkTarballs();
  console.log(`${packages.length} tarballs: publint, types, examples and the binary pass.`);
  await checkBinary(install('from-git', [`git+${pathToFileURL(root)}`]));
  console.log('Git URL (the last commit): the binary passes.');
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
