import { type PostgresServer, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { type GatewayProcess, signTestToken, startGatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';
import { type FakeHermes, startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import type { Target } from '../client/a2a-client.ts';

export const slots = [0, 1, 2];

/** Three gateway processes on one PostgreSQL and one stand-in for Hermes, all on loopback. */
export class Cluster {
  readonly postgres: PostgresServer;
  readonly hermes: FakeHermes;
  readonly databaseUrl: string;
  /** Every process that has been a replica, dead or alive. */
  readonly processes: GatewayProcess[] = [];
  readonly #replicas: GatewayProcess[] = [];
  readonly #env: Record<string, string | undefined>;

  private constructor(postgres: PostgresServer, databaseUrl: string, hermes: FakeHermes, leaseSeconds?: number) {
    this.postgres = postgres;
    this.databaseUrl = databaseUrl;
    this.hermes = hermes;
    this.#env = {
      DATABASE_URL: databaseUrl,
      HERMES_API_URL: hermes.url,
      HERMES_API_KEY: hermes.apiKey,
      GATEWAY_OUTBOUND_ALLOW: '127.0.0.1',
      A2A_LEASE_DURATION: leaseSeconds?.toString(),
      // A caller that is left waiting for this long then knows that its replica is frozen.
      GATEWAY_KEEP_ALIVE_INTERVAL: '2',
    };
  }

  /** The replicas start together on an empty database, so they also race to migrate it. */
  static async start(leaseSeconds: number | undefined, closing: AsyncDisposableStack): Promise<Cluster> {
    const postgres = closing.adopt(await startPostgres({ durable: true }), (server) => server.close());
    const hermes = closing.adopt(await startFakeHermes({ maxConcurrentRuns: 10_000 }), (fake) => fake.close());
    const cluster = new Cluster(postgres, await postgres.createDatabase(), hermes, leaseSeconds);
    closing.defer(async () => void (await Promise.all(cluster.processes.map((replica) => replica.kill()))));
    await Promise.all(slots.map((slot) => cluster.startReplica(slot)));
    return cluster;
  }

  async startReplica(slot: number): Promise<void> {
    const replica = await startGatewayProcess({ env: this.#env });
    this.processes.push(replica);
    this.#replicas[slot] = replica;
  }

  replica(slot: number): GatewayProcess {
    return this.#replicas[slot] as GatewayProcess;
  }

  /** Every tenant's caller has the same name, so only the partition keeps them apart. */
  target(slot: number, tenant: string): Target {
    const token = signTestToken({ partitions: [`a2a#${tenant}`] });
    return { url: this.replica(slot).agentUrl(undefined, tenant), token };
  }

  logs(): Record<string, unknown>[] {
    return this.processes.flatMap((replica) => replica.logs());
  }
}
