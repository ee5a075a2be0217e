// Uses the built packages as a stranger would: from tarballs, and from a git URL, in empty folders outside the checkout.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, globSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { SendMessageRequest, type Task, TaskState } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { createDataDirectory } from '../testbed/src/database/data-directory.ts';
import { signTestToken, testSecret } from '../testbed/src/gateway/gateway-process.ts';
import { startFakeHermes } from '../testbed/src/hermes/fake-hermes.ts';
import { publishedPackages, readPackages, root } from './workspace.ts';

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
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  run(folder, ['npm', 'install', '--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error', ...specifiers]);
  return folder;
}

/** The installed binary serves the console, and takes a task through an approval on Hermes. */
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
  const gateway = spawn(join(folder, 'node_modules/.bin/a2a-gateway'), ['serve'], {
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
  } finally {
    gateway.kill();
    await exited;
    await Promise.all([hermes.close(), data.remove()]);
  }
}

async function checkTarballs(): Promise<void> {
  const out = join(scratch, 'tarballs');
  run(root, [
    'pnpm',
    ...packages.flatMap(({ name }) => ['--filter', name]),
    '--silent',
    'pack',
    '--pack-destination',
    out,
  ]);
  const tarballs = globSync(join(out, '*.tgz'));
  assert.equal(tarballs.length, packages.length);
  for (const tarball of tarballs) run(root, ['publint', '--strict', tarball]);

  const [examples] = readPackages('examples');
  const others = Object.entries({ ...examples?.dependencies, '@types/node': '24' }).filter(
    ([, range]) => !range.startsWith('workspace:'),
  );
  const folder = install('from-tarballs', [...tarballs, ...others.map(([name, range]) => `${name}@${range}`)]);
  cpSync(join(root, 'examples/src'), join(folder, 'src'), { recursive: true });
  const entryPoints = packages.flatMap(({ name, exports = {} }) =>
    Object.keys(exports)
      .filter((subpath) => !subpath.endsWith('.json'))
      .map((subpath) => join(name, subpath)),
  );
  writeFileSync(join(folder, 'src/entry-points.ts'), entryPoints.map((name) => `import '${name}';\n`).join(''));
  const compilerOptions = {
    module: 'nodenext',
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    types: ['node'],
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, include: ['src'] }));
  run(folder, ['tsc']);
  run(folder, ['node', 'src/entry-points.ts']);
  run(root, ['vitest', 'run', '--project', 'default', 'examples/'], { INSTALLED_EXAMPLES: join(folder, 'src') });
  await checkBinary(folder);
}

try {
  await checkTarballs();
  console.log(`${packages.length} tarballs: publint, types, examples and the binary pass.`);
  await checkBinary(install('from-git', [`git+${pathToFileURL(root)}`]));
  console.log('Git URL (the last commit): the binary passes.');
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
