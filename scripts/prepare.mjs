// When npm installs this repository from a git URL, builds the app and its dependencies into bundle/.
// It is plain JavaScript because the installing machine's Node may be too old for TypeScript.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

if (process.env.npm_config_user_agent?.startsWith('npm/') && !existsSync('bundle')) {
  const { packageManager } = JSON.parse(readFileSync('package.json', 'utf8'));
  const env = { ...process.env, CI: 'true' };
  const pnpm = (...args) => execFileSync('npx', ['-y', packageManager, ...args], { stdio: 'inherit', env });
  pnpm('install', '--frozen-lockfile');
  pnpm('build');
  // npm cannot pack symbolic or hard links.
  const copied = ['--config.node-linker=hoisted', '--config.package-import-method=copy'];
  pnpm('--filter', '@a2a-gateway/gateway', 'deploy', '--prod', ...copied, 'bundle');
}
