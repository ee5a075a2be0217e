import { setTimeout as sleep } from 'node:timers/promises';
import { startDatabaseLink } from './database-link.ts';
import { type Login, type PostgresServer, runSql, startPostgres } from './postgres-server.ts';

/** A primary and its asynchronous standby, behind one address. It fails over once. */
export interface PostgresPair {
  primary: PostgresServer;
  standby: PostgresServer;
  /** Makes an empty database, and returns its URL at the shared address. */
  createDatabase(login?: Login): Promise<string>;
  /** Waits until the standby has all that is committed. What is committed after that never reaches it. */
  lag(): Promise<void>;
  /** Promotes the standby and leads the address to it. A `read-only` old primary keeps its open connections. */
  failOver(oldPrimary?: 'crash' | 'read-only'): Promise<void>;
  close(): Promise<void>;
}

const adminUrl = ({ port }: PostgresServer): string => `postgres://postgres@127.0.0.1:${port}/postgres`;

async function until(server: PostgresServer, condition: string): Promise<void> {
  const deadline = performance.now() + 30_000;
  while (!(await runSql(adminUrl(server), `select ${condition} as met`))[0]?.met) {
    if (performance.now() > deadline) throw new Error(`PostgreSQL never reached: ${condition}`);
    await sleep(20);
  }
}

/** Makes a server refuse writes, or take them again, on open connections too. */
export async function setReadOnly(server: PostgresServer, readOnly: boolean): Promise<void> {
  const value = readOnly ? 'on' : 'off';
  await runSql(adminUrl(server), `alter system set default_transaction_read_only = ${value}`);
  await runSql(adminUrl(server), 'select pg_reload_conf()');
  await until(server, `current_setting('default_transaction_read_only') = '${value}'`);
}

export async function startPostgresPair({ durable = false } = {}): Promise<PostgresPair> {
  const primary = await startPostgres({ durable });
  const address = await startDatabaseLink(adminUrl(primary));
  const replication = await startDatabaseLink(adminUrl(primary));
  const standby = await startPostgres({ durable, standbyOf: Number(new URL(replication.url).port) });

  async function catchUp(): Promise<void> {
    const [written] = await runSql(adminUrl(primary), 'select pg_current_wal_flush_lsn()::text as position');
    await until(standby, `pg_last_wal_replay_lsn() >= '${written?.position}'`);
  }

  return {
    primary,
    standby,
    async createDatabase(login) {
      const url = new URL(await primary.createDatabase(login));
      url.port = new URL(address.url).port;
      await catchUp();
      return url.href;
    },
    async lag() {
      await catchUp();
      replication.hang();
    },
    async failOver(oldPrimary = 'crash') {
      await (oldPrimary === 'crash' ? primary.stop('crash') : setReadOnly(primary, true));
      replication.close();
      await runSql(adminUrl(standby), 'select pg_promote()');
      address.leadTo(standby.port);
    },
    async close() {
      address.close();
      replication.close();
      await Promise.all([primary.close(), standby.close()]);
    },
  };
}
