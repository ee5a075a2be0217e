import { join } from 'node:path';
import { type PostgresServer, runSql, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { type GatewayProcess, signTestToken, startGatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';
import { startServerProcess } from '@a2a-gateway/testbed/process/server-process';
import type { Target } from '../../client/a2a-client.ts';

export const tenants = Array.from({ length: 16 }, (_, index) => `tenant${index}`);

/** A server under load. Callers take its targets in turn. */
export interface Subject {
  name: string;
  pid: number;
  targets: Target[];
}

export interface RigOptions {
  /** Where each gateway writes a CPU profile as it stops. */
  profileDirectory?: string;
  /** False runs the gateway's source, for a test of the benchmark itself. */
  built: boolean;
  /** Another clone whose gateway is measured. */
  checkout?: string;
}

export const serverScript = (name: string): string => join(import.meta.dirname, '../servers', name);

export async function startScript(args: string[], closing: AsyncDisposableStack): Promise<[string, number]> {
  const options = { cwd: import.meta.dirname, env: {}, ready: /Listening on (\S+)\n/ };
  const server = await startServerProcess(process.execPath, args, options);
  closing.defer(() => server.stop());
  return [server.announced, server.pid];
}

/** One PostgreSQL and one scripted Hermes, and the processes started on them. Disposing of it ends them all. */
export class Rig implements AsyncDisposable {
  readonly closing = new AsyncDisposableStack();
  readonly #options: RigOptions;
  #postgres!: PostgresServer;
  #hermesUrl!: string;

  private constructor(options: RigOptions) {
    this.#options = options;
  }

  static async start(options: RigOptions): Promise<Rig> {
    const rig = new Rig(options);
    rig.#postgres = rig.closing.adopt(await startPostgres({ durable: true }), (server) => server.close());
    [rig.#hermesUrl] = await startScript([serverScript('scripted-hermes.ts')], rig.closing);
    return rig;
  }

  get databasePid(): number {
    return this.#postgres.pid() as number;
  }

  createDatabase(): Promise<string> {
    return this.#postgres.createDatabase();
  }

  /** Every setting is the default, except that the rate limit is too high to be reached. */
  async startGateway(
    databaseUrl: string,
    nodeArgs: string[] = [],
    env: Record<string, string> = {},
    checkout = this.#options.checkout,
  ): Promise<GatewayProcess & Subject> {
    const { built, profileDirectory } = this.#options;
    const gateway = await startGatewayProcess({
      built,
      checkout,
      nodeArgs: profileDirectory ? [...nodeArgs, '--cpu-prof', `--cpu-prof-dir=${profileDirectory}`] : nodeArgs,
      env: {
        DATABASE_URL: databaseUrl,
        HERMES_API_URL: this.#hermesUrl,
        HERMES_API_KEY: 'a-key-for-the-scripted-hermes',
        GATEWAY_RATE_LIMIT: '10000000',
        ...env,
      },
    });
    this.closing.defer(async () => void (await (profileDirectory ? gateway.stop() : gateway.kill())));
    const targets = tenants.map((tenant) => ({
      url: gateway.agentUrl(undefined, tenant),
      token: signTestToken({ partitions: [`a2a#${tenant}`] }),
    }));
    return { ...gateway, name: 'gateway', targets };
  }

  async startFloor(nodeArgs: string[] = []): Promise<Subject> {
    const [url, pid] = await startScript([...nodeArgs, serverScript('floor.ts'), this.#hermesUrl], this.closing);
    return { name: 'floor', pid, targets: [{ url, token: signTestToken() }] };
  }

  /** When Hermes wrote each token of the paced runs since the last call, by script id. */
  async takeSentTimes(): Promise<Record<number, number[]>> {
    return (await fetch(`${this.#hermesUrl}/bench/sent`)).json() as Promise<Record<number, number[]>>;
  }

  /** From now on Hermes answers 429 while it has this many runs. */
  async limitRuns(slots: number): Promise<void> {
    await (await fetch(`${this.#hermesUrl}/bench/slots/${slots}`)).text();
  }

  /** Lets every held run finish. */
  async releaseRuns(): Promise<void> {
    await (await fetch(`${this.#hermesUrl}/bench/release`)).text();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.closing.disposeAsync();
  }
}

/** The size of the tables with their indexes and dead rows, and all that the server has written to its WAL. */
export async function databaseBytes(url: string): Promise<{ stored: number; wal: number }> {
  const [row] = await runSql(
    url,
    `select sum(pg_total_relation_size(relid)) as stored, pg_current_wal_lsn() - '0/0' as wal from pg_stat_user_tables`,
  );
  return { stored: Number(row?.stored), wal: Number(row?.wal) };
}
