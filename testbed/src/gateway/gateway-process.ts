import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createDataDirectory } from '../database/data-directory.ts';
import { quickStartFlag } from '../process/quick-start.ts';

const thisCheckout = join(import.meta.dirname, '../../..');

/** The `JWT_SECRET_KEY` of every gateway started here, unless `env` says otherwise. */
export const testSecret = 'a-secret-that-only-tests-use-0123456789abcdef';

export interface CliOptions {
  /** Nothing is inherited but `PATH`. An undefined value removes a default. */
  env?: Record<string, string | undefined>;
  /** Default: a new, empty directory, so that no `.env` is found. */
  cwd?: string;
  /** Runs `dist/`, which must have been built, rather than the source. */
  built?: boolean;
  /** Another clone of the project to run, such as an earlier release. */
  checkout?: string;
  /** Such as `--max-old-space-size=128`. */
  nodeArgs?: readonly string[];
}

export interface CliProcess {
  child: ChildProcessWithoutNullStreams;
  cwd: string;
  /** The last 4 million characters or so of each. */
  stdout(): string;
  stderr(): string;
  /** The exit code, or null after a signal. */
  exited: Promise<number | null>;
}

export interface Grant {
  /** Default: alice, a caller in a2a#acme, for a day. */
  subject?: string;
  role?: string;
  partitions?: readonly string[];
  agents?: readonly string[];
}

export interface GatewayProcess extends CliProcess {
  url: string;
  port: number;
  pid: number;
  /** Default: `a2a-hermes-agent` in a2a#acme. It ends with a slash. */
  agentUrl(agentId?: string, part?: string): string;
  token(grant?: Grant): string;
  /** The JSON log lines so far. */
  logs(): Record<string, unknown>[];
  /** SIGTERM, and the exit code. It also ends a frozen process, and does nothing to one that has ended. */
  stop(): Promise<number | null>;
  /** SIGKILL. */
  kill(): Promise<void>;
  freeze(): void;
  thaw(): void;
}

function collect(stream: NodeJS.ReadableStream): () => string {
  let text = '';
  stream.setEncoding('utf8').on('data', (more: string) => {
    text += more;
    if (text.length > 8_000_000) text = text.slice(text.indexOf('\n', 4_000_000) + 1);
  });
  return () => text;
}

/** Starts the real `a2a-gateway` binary with any arguments. */
export function spawnCli(args: readonly string[], options: CliOptions = {}): CliProcess {
  const { env, cwd, built, checkout = thisCheckout, nodeArgs = [] } = options;
  const app = join(checkout, 'apps/gateway');
  const directory = cwd ?? mkdtempSync(join(tmpdir(), 'a2a-gateway-'));
  const entry = built
    ? [join(app, 'dist/cli.js')]
    : [quickStartFlag, '--conditions=@a2a-gateway/source', join(app, 'src/cli.ts')];
  const child = spawn(process.execPath, [...nodeArgs, ...entry, ...args], {
    cwd: directory,
    env: { PATH: process.env.PATH, ...env },
  });
  const killAtExit = (): void => void child.kill('SIGKILL');
  process.setMaxListeners(process.getMaxListeners() + 1).once('exit', killAtExit);
  const exited = once(child, 'close').then(([code]): number | null => {
    process.off('exit', killAtExit).setMaxListeners(process.getMaxListeners() - 1);
    if (cwd === undefined) rmSync(directory, { recursive: true, force: true });
    return code;
  });
  return { child, cwd: directory, stdout: collect(child.stdout), stderr: collect(child.stderr), exited };
}

/** Runs a command to its end. */
export async function runCli(
  args: readonly string[],
  options: CliOptions & { input?: string } = {},
): Promise<{ code: number | null; stdout: string; stderr: string }> {
  const { child, stdout, stderr, exited } = spawnCli(args, options);
  child.stdin.on('error', () => {}).end(options.input);
  return { code: await exited, stdout: stdout(), stderr: stderr() };
}

export function signTestToken(grant: Grant = {}, secret = testSecret): string {
  const { subject = 'alice', partitions = ['a2a#acme'], ...rest } = grant;
  const claims = { sub: subject, partitions, ...rest, exp: Math.floor(Date.now() / 1000) + 86_400 };
  const unsigned = [{ alg: 'HS256', typ: 'JWT' }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${unsigned}.${createHmac('sha256', secret).update(unsigned).digest('base64url')}`;
}

/**
 * Starts `a2a-gateway serve` on a free loopback port, and waits until it listens. Given no database, data directory or
 * `cwd`, it gets an embedded database that ends with it. If it exits first, the error holds its output.
 */
export async function startGatewayProcess(options: CliOptions = {}): Promise<GatewayProcess> {
  const given = options.env ?? {};
  const hasData = options.cwd ?? given.DATABASE_URL ?? given.PG_HOST ?? given.db_backend ?? given.GATEWAY_DATA_DIR;
  const data = hasData === undefined ? await createDataDirectory() : undefined;
  const defaults = { GATEWAY_HOST: '127.0.0.1', GATEWAY_PORT: '0', JWT_SECRET_KEY: testSecret };
  const env: Record<string, string | undefined> = { ...defaults, GATEWAY_DATA_DIR: data?.path, ...given };
  const cli = spawnCli(['serve'], { ...options, env });
  const { child, stdout, stderr } = cli;
  const exited = cli.exited.finally(() => data?.remove());

  const url = await new Promise<string>((listening, reject) => {
    child.stderr.on('data', function look() {
      const address = /is listening on (\S+)\n/.exec(stderr())?.[1];
      if (address === undefined) return;
      child.stderr.off('data', look);
      listening(address);
    });
    void exited.then((code) => reject(new Error(`The gateway exited with code ${code}:\n${stderr()}${stdout()}`)));
  });
  const generatedSecret = (): string =>
    readFileSync(resolve(cli.cwd, env.GATEWAY_DATA_DIR ?? '.a2a-gateway', 'jwt-secret'), 'utf8').trim();

  return {
    ...cli,
    exited,
    url,
    port: Number(new URL(url).port),
    pid: child.pid as number,
    agentUrl: (agentId = 'a2a-hermes-agent', part = 'acme') => `${url}/a2a/${part}/agents/${agentId}/`,
    token: (grant) => signTestToken(grant, env.JWT_SECRET_KEY || generatedSecret()),
    logs: () => (stdout().match(/^\{.*\}(?=\n)/gm) ?? []).map((line) => JSON.parse(line)),
    stop() {
      child.kill('SIGTERM');
      child.kill('SIGCONT');
      return exited;
    },
    async kill() {
      child.kill('SIGKILL');
      await exited;
    },
    freeze: () => void child.kill('SIGSTOP'),
    thaw: () => void child.kill('SIGCONT'),
  };
}
