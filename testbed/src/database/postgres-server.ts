import { type ChildProcess, execFile, execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { globSync } from 'node:fs';
import { chown, mkdtemp, rm } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import postgres from 'postgres';

const [initdb] = globSync([
  '/usr/lib/postgresql/*/bin/initdb',
  ...(process.env.PATH ?? '').split(':').map((folder) => join(folder, 'initdb')),
]);

/** Tests on PostgreSQL skip where it is not installed, except in CI, where they then fail. */
export const hasPostgres: boolean = initdb !== undefined || process.env.CI === 'true';

export interface PostgresServer {
  port: number;
  /** Makes an empty database and returns its URL. An `owner` is an ordinary login that cannot create roles. */
  createDatabase(login?: 'superuser' | 'owner'): Promise<string>;
  /** `crash` skips the shutdown checkpoint, so the next start has to recover. */
  stop(how?: 'fast' | 'crash'): Promise<void>;
  start(): Promise<void>;
  /** The postmaster's process id. */
  pid(): number | undefined;
  close(): Promise<void>;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await server[Symbol.asyncDispose]();
  return port;
}

/** PostgreSQL refuses to run as root. */
export function postgresAccount(): { uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return {};
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'postgres'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

/** Runs a script on its own connection and returns the last statement's rows. */
export async function runSql(url: string, script: string): Promise<Record<string, unknown>[]> {
  const sql = postgres(url, { max: 1, onnotice: () => {}, connect_timeout: 5 });
  try {
    const result = await sql.unsafe(script).simple();
    const last = result.at(-1);
    return [...(Array.isArray(last) ? last : result)];
  } finally {
    await sql.end();
  }
}

/** Starts a throwaway server on loopback. Without `durable` it does not fsync, which suits all but measurements. */
export async function startPostgres({ durable = false } = {}): Promise<PostgresServer> {
  if (!initdb) throw new Error('PostgreSQL is not installed. Install it, or put its initdb on PATH.');
  const directory = await mkdtemp(join(tmpdir(), 'a2a-postgres-'));
  const asPostgres = { ...postgresAccount(), cwd: directory };
  if (asPostgres.uid !== undefined) await chown(directory, asPostgres.uid, asPostgres.gid ?? 0);
  const cluster = ['-D', directory, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'];
  await promisify(execFile)(initdb, cluster, asPostgres);

  const port = await freePort();
  const urlOf = (user: string, database: string): string => `postgres://${user}@127.0.0.1:${port}/${database}`;
  const admin = (script: string): Promise<unknown> => runSql(urlOf('postgres', 'postgres'), script);
  const flags = ['-D', directory, '-h', '127.0.0.1', '-p', String(port), '-k', '', ...(durable ? [] : ['-F'])];
  let child: ChildProcess | undefined;
  const stopAtExit = (): void => void child?.kill('SIGQUIT');
  process.once('exit', stopAtExit);

  const server: PostgresServer = {
    port,
    async createDatabase(login = 'superuser') {
      const name = `test_${randomUUID().slice(0, 8)}`;
      const user = login === 'owner' ? name : 'postgres';
      if (login === 'owner') await admin(`create role ${name} login nosuperuser nocreaterole`);
      await admin(`create database ${name} owner ${user}`);
      return urlOf(user, name);
    },
    async start() {
      const started = spawn(join(dirname(initdb), 'postgres'), flags, { ...asPostgres, stdio: 'ignore' });
      child = started;
      while (!(await admin('select 1').catch(() => false))) {
        if (started.exitCode !== null) throw new Error(`PostgreSQL exited with code ${started.exitCode}`);
        await sleep(50);
      }
    },
    async stop(how = 'fast') {
      if (child?.kill(how === 'fast' ? 'SIGINT' : 'SIGQUIT')) await once(child, 'exit');
      child = undefined;
    },
    pid: () => child?.pid,
    async close() {
      process.off('exit', stopAtExit);
      await server.stop('crash');
      await rm(directory, { recursive: true, force: true });
    },
  };
  await server.start();
  return server;
}
