import { spawn } from 'node:child_process';
import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, postgresAccount, runSql } from '@a2a-gateway/testbed/database/postgres-server';
import { expect, onTestFinished } from 'vitest';
import { directoryWith } from '../support/helpers.ts';

const pgbouncer = ['/usr/sbin', ...(process.env.PATH ?? '').split(':')]
  .map((folder) => join(folder, 'pgbouncer'))
  .find(existsSync);

export const hasPgBouncer = pgbouncer !== undefined || process.env.CI === 'true';

/** PgBouncer in transaction mode, with so few server connections that every client has to share them. */
export async function startPgBouncer(databaseUrl: string) {
  const { port: databasePort, username } = new URL(databaseUrl);
  const port = await freePort();
  const directory = directoryWith({ users: `"${username}" ""\n` });
  const settings = `[databases]
* = host=127.0.0.1 port=${databasePort}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = trust
auth_file = users
pool_mode = transaction
default_pool_size = 3
`;
  writeFileSync(join(directory, 'pgbouncer.ini'), settings);
  chmodSync(directory, 0o755);
  const child = spawn(pgbouncer!, ['pgbouncer.ini'], { ...postgresAccount(), cwd: directory, stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  const url = Object.assign(new URL(databaseUrl), { port }).href;
  await expect.poll(() => runSql(url, 'select 1')).toHaveLength(1);
  return url;
}
