import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ScriptedModel, startScriptedModel } from '../model/scripted-model.ts';
import { ensureVirtualEnvironment } from '../python/virtual-environment.ts';
import { createScenarios, type Scenarios } from './scenarios.ts';

// The `sms` extra is the smallest that brings aiohttp, which the API server needs.
const requirements = ['hermes-agent[mcp,sms]==0.19.0'];
const startTimeoutMs = 180_000;

export interface RealHermes {
  url: string;
  apiKey: string;
  /** Its `approvals.timeout` in seconds, which is the value for `hermes_approval_timeout`. */
  approvalTimeout: number;
  /** The model behind it: `model.requests` is what Hermes sent. */
  model: ScriptedModel;
  scenarios: Scenarios;
  /** Everything Hermes has printed. */
  output(): string;
  /** Asks it to stop, as a deploy does, and resolves once it has exited. */
  stop(): Promise<void>;
  /** Starts it again after `stop`, at the same address. */
  start(): Promise<void>;
  close(): Promise<void>;
}

/**
 * Installs Hermes Agent if need be, and runs it on loopback in a throwaway home, against a scripted model. `settings` is
 * YAML to add to its configuration.
 */
export async function startRealHermes({ approvalTimeout = 60, settings = '' } = {}): Promise<RealHermes> {
  const environment = await ensureVirtualEnvironment('hermes-agent', requirements);
  const model = await startScriptedModel();
  const home = await mkdtemp(join(tmpdir(), 'hermes-'));
  const workspace = join(home, 'workspace');
  await mkdir(workspace);
  const sections = Object.entries(configOf(model, workspace, approvalTimeout));
  const config = sections.map(([name, value]) => `${name}: ${JSON.stringify(value)}\n`).join('');
  await writeFile(join(home, 'config.yaml'), config + settings);

  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const apiKey = randomBytes(24).toString('hex');
  // Hermes has no one switch for its catalogue and update look-ups, so they go to a proxy that serves none of them.
  const deadEnd = new URL(model.url).origin;
  const launch = (): ChildProcess =>
    spawn(environment.bin('hermes'), ['gateway', 'run'], {
      cwd: workspace,
      stdio: ['ignore', 'pipe', 'pipe'],
      env: {
        PATH: `${environment.bin('')}:/usr/bin:/bin`,
        HOME: home,
        HERMES_HOME: home,
        LANG: 'C.UTF-8',
        API_SERVER_ENABLED: 'true',
        API_SERVER_HOST: '127.0.0.1',
        API_SERVER_PORT: String(port),
        API_SERVER_KEY: apiKey,
        HTTP_PROXY: deadEnd,
        HTTPS_PROXY: deadEnd,
        NO_PROXY: '127.0.0.1',
      },
    });
  let output = '';
  let running: { child: ChildProcess; exited: Promise<unknown> } | undefined;

  async function start(): Promise<void> {
    const child = launch();
    running = { child, exited: once(child, 'exit') };
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        output += text;
      });
    }
    if (await becomesHealthy(url, child)) return;
    await close();
    throw new Error(`Hermes did not start:\n${output}`);
  }

  async function end(signal: NodeJS.Signals): Promise<void> {
    running?.child.kill(signal);
    await running?.exited;
  }

  async function close(): Promise<void> {
    // A gentler signal makes it wait for runs that a test left hanging.
    await end('SIGKILL');
    await model.close();
    await rm(home, { recursive: true, force: true, maxRetries: 3 });
  }

  await start();
  const scenarios = createScenarios(model, workspace);
  return {
    url,
    apiKey,
    approvalTimeout,
    model,
    scenarios,
    output: () => output,
    stop: () => end('SIGTERM'),
    start,
    close,
  };
}

function configOf(model: ScriptedModel, workspace: string, approvalTimeout: number): object {
  return {
    model: {
      provider: 'custom',
      base_url: model.url,
      default: model.name,
      api_key: 'unused',
      context_length: 256_000,
      supports_vision: true,
    },
    approvals: { mode: 'manual', timeout: approvalTimeout },
    terminal: { backend: 'local', cwd: workspace },
    platform_toolsets: { api_server: ['terminal'] },
    memory: { memory_enabled: false, user_profile_enabled: false },
    security: { tirith_enabled: false, allow_lazy_installs: false },
    model_catalog: { enabled: false },
    curator: { enabled: false },
  };
}

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function becomesHealthy(url: string, child: ChildProcess): Promise<boolean> {
  const deadline = Date.now() + startTimeoutMs;
  while (child.exitCode === null && child.signalCode === null && Date.now() < deadline) {
    const response = await fetch(`${url}/health`).catch(() => undefined);
    if (response?.ok) return true;
    await sleep(200);
  }
  return false;
}
