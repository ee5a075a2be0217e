import { type ChildProcess, execFile, execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { globSync, realpathSync } from 'node:fs';
import { chown, mkdtemp, rm } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import postgres from 'postgres';

const chosen = process.env.TEST_POSTGRES_BIN;
const folders = chosen ? [chosen] : ['/usr/lib/postgresql/*/bin', ...(process.env.PATH ?? '').split(':')];
const [initdb] = globSync(folders.map((folder) => join(folder, 'initdb'))).map((path) => realpathSync(path));
if (chosen && !initdb) throw new Error(`TEST_POSTGRES_BIN is ${chosen}, which has no initdb.`);

/** Tests on PostgreSQL skip where it is not installed, except in CI, where they then fail. */
export const hasPostgres: boolean = initdb !== undefined || process.env.CI === 'true';

/** `owner` is an ordinary login. `hosted` is what Neon and Supabase give: no superuser, but it bypasses policies. */
export const logins = ['superuser', 'owner', 'hosted'] as const;
export type Login = (typeof logins)[number];

const rights = { owner: 'nocreaterole', hosted: 'createrole bypassrls' };

export interface PostgresServer {
  port: number;
  /** Makes an empty database and returns its URL. */
  createDatabase(login?: Login): Promise<string>;
  /** `crash` skips the shutdown checkpoint, so the next start has to recover. */
  stop(how?: 'fast' | 'crash'): Promise<void>;
  /** On another port, it can be read without its clients finding it. */
  start(port?: number): Promise<void>;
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

export interface PostgresOptions {
  /** Without it the server does not fsync, which suits all but measurements. */
  durable?: boolean;
  /** The loopback port of a primary to copy and then follow. */
  standbyOf?: number;
}

/** Starts a throwaway server on loopback. */
export async function startPostgres({ durable = false, standbyOf }: PostgresOptions = {}): Promise<PostgresServer> {
  if (!initdb) throw new Error('PostgreSQL is not installed. Install it, or put its initdb on PATH.');
  const directory = await mkdtemp(join(tmpdir(), 'a2a-postgres-'));
  const asPostgres = { ...postgresAccount(), cwd: directory };
  if (asPostgres.uid !== undefined) await chown(directory, asPostgres.uid, asPostgres.gid ?? 0);
  const [program, ...options] =
    standbyOf === undefined
      ? ['initdb', '-A', 'trust', '-E', 'UTF8', '--no-locale']
      : ['pg_basebackup', '-h', '127.0.0.1', '-p', String(standbyOf), '--write-recovery-conf', '--checkpoint=fast'];
  const cluster = ['-D', directory, '-U', 'postgres', '--no-sync', ...options];
  await promisify(execFile)(join(dirname(initdb), program), cluster, asPostgres);

  const port = await freePort();
  const urlOf = (user: string, database: string, at = port): string => `postgres://${user}@127.0.0.1:${at}/${database}`;
  const admin = (script: string, at = port): Promise<unknown> => runSql(urlOf('postgres', 'postgres', at), script);
  const flags = ['-D', directory, '-h', '127.0.0.1', '-k', '', ...(durable ? [] : ['-F'])];
  // A restart would otherwise drop log files that a standby has yet to read.
  flags.push('-c', 'wal_keep_size=64MB');
  // By default a standby that finds no log to replay sleeps for five seconds.
  if (standbyOf !== undefined) flags.push('-c', 'wal_retrieve_retry_interval=50');
  let child: ChildProcess | undefined;
  const stopAtExit = (): void => void child?.kill('SIGQUIT');
  process.once('exit', stopAtExit);

  const server: PostgresServer = {
    port,
    async createDatabase(login = 'superuser') {
      const name = `test_${randomUUID().slice(0, 8)}`;
      const user = login === 'superuser' ? 'postgres' : name;
      if (login !== 'superuser') await admin(`create role ${name} login nosuperuser ${rights[login]}`);
      await admin(`create database ${name} owner ${user}`);
      return urlOf(user, name);
    },
    async start(at = port) {
      const started = spawn(join(dirname(initdb), 'postgres'), [...flags, '-p', String(at)], {
        ...asPostgres,
        stdio: 'ignore',
      });
      child = started;
      while (!(await admin('select 1', at).catch(() => false))) {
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
