import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { ScriptedModel } from '../model/scripted-model.ts';

const run = promisify(execFile);
const version = '2026.9.6';
const installation = join(import.meta.dirname, `../../../.cache/openclaw-${version}`);
const program = join(installation, 'node_modules/openclaw/openclaw.mjs');
const startupMs = 300_000;

export interface OpenClawOptions {
  /** Defaults to `main` alone. With several, a request must name one. */
  agents?: readonly string[];
  auth?: 'token' | 'password';
}

export interface RealOpenClaw {
  url: string;
  key: string;
  /** Where an agent's shell commands run. */
  workspace(agent?: string): string;
  /** Runs an `openclaw` command against this instance and returns what it printed. */
  cli(...args: string[]): Promise<string>;
  close(): Promise<void>;
}

/** Starts the pinned OpenClaw on loopback, installing it if need be. Every shell command asks for approval. */
export async function startOpenClaw(
  model: Pick<ScriptedModel, 'url' | 'name'>,
  { agents = ['main'], auth = 'token' }: OpenClawOptions = {},
): Promise<RealOpenClaw> {
  await install();
  const home = await mkdtemp(join(tmpdir(), 'openclaw-'));
  const port = await freePort();
  const key = randomBytes(24).toString('hex');
  const workspace = (agent = 'main'): string => join(home, 'workspaces', agent);
  await mkdir(join(home, '.openclaw'));
  await writeFile(
    join(home, '.openclaw/openclaw.json'),
    JSON.stringify(configuration({ home, port, key, auth, agents, workspace, model })),
  );
  const options = { cwd: home, env: environment(home) };
  const child = spawn(process.execPath, [program, 'gateway'], { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      output = (output + chunk).slice(-4000);
    });
  }

  async function close(): Promise<void> {
    child.kill();
    const timer = setTimeout(() => child.kill('SIGKILL'), 15_000);
    await exited;
    clearTimeout(timer);
    await rm(home, { recursive: true, force: true, maxRetries: 5 });
  }

  const url = `http://127.0.0.1:${port}`;
  const deadline = Date.now() + startupMs;
  while (!(await isReady(url))) {
    if (child.exitCode !== null || child.signalCode !== null || Date.now() > deadline) {
      await close();
      throw new Error(`OpenClaw did not start:\n${output}`);
    }
    await sleep(250);
  }
  const cli = async (...args: string[]): Promise<string> =>
    (await run(process.execPath, [program, ...args], options)).stdout;
  return { url, key, workspace, cli, close };
}

async function install(): Promise<void> {
  // Written last, so an interrupted install starts afresh.
  const receipt = join(installation, 'installed.txt');
  if (existsSync(receipt)) return;
  await rm(installation, { recursive: true, force: true });
  await mkdir(installation, { recursive: true });
  const flags = ['--prefix', installation, '--ignore-scripts', '--no-audit', '--no-fund', '--save-exact'];
  await run('npm', ['install', ...flags, `openclaw@${version}`], { cwd: installation });
  await writeFile(receipt, version);
}

function environment(home: string): NodeJS.ProcessEnv {
  return {
    HOME: home,
    TMPDIR: home,
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    NODE_COMPILE_CACHE: join(installation, 'compile-cache'),
    DO_NOT_TRACK: '1',
    OPENCLAW_DISABLE_BONJOUR: '1',
    OPENCLAW_EXEC_SHELL_SNAPSHOT: '0',
    OPENCLAW_NO_AUTO_UPDATE: '1',
    OPENCLAW_NO_RESPAWN: '1',
    OPENCLAW_OFFLINE: '1',
    OPENCLAW_SKIP_CHANNELS: '1',
  };
}

interface Instance extends Pick<RealOpenClaw, 'key' | 'workspace'>, Required<OpenClawOptions> {
  home: string;
  port: number;
  model: Pick<ScriptedModel, 'url' | 'name'>;
}

function configuration({ home, port, key, auth, agents, workspace, model }: Instance): object {
  const off = { enabled: false };
  const noFetching = { allowUrl: false };
  const scripted = {
    api: 'openai-completions',
    baseUrl: model.url,
    apiKey: 'none',
    models: [{ id: model.name, name: model.name, input: ['text', 'image'], contextWindow: 128_000, maxTokens: 2048 }],
  };
  return {
    gateway: {
      mode: 'local',
      bind: 'loopback',
      port,
      auth: { mode: auth, [auth]: key },
      // Lets a test stand in for another machine, through a local reverse proxy.
      trustedProxies: ['127.0.0.1'],
      controlUi: off,
      http: { endpoints: { responses: { enabled: true, files: noFetching, images: noFetching } } },
    },
    agents: {
      defaults: { model: { primary: `scripted/${model.name}` }, skipBootstrap: true, heartbeat: { every: '0m' } },
      entries: Object.fromEntries(agents.map((agent) => [agent, { workspace: workspace(agent) }])),
    },
    models: { mode: 'replace', providers: { scripted }, catalogRefresh: off },
    tools: { exec: { host: 'gateway', mode: 'ask' }, deny: ['group:web', 'browser'] },
    logging: { file: join(home, 'openclaw.log') },
    update: { checkOnStart: false },
    discovery: { mdns: { mode: 'off' } },
    memory: { search: off },
    browser: off,
    cron: off,
    plugins: off,
    telemetry: off,
  };
}

async function isReady(url: string): Promise<boolean> {
  const response = await fetch(`${url}/readyz`, { signal: AbortSignal.timeout(5000) }).catch(() => undefined);
  await response?.body?.cancel();
  return response?.ok ?? false;
}

/** OpenClaw cannot be told to pick its own port. */
async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
