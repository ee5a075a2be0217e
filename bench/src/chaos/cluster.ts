import { type GatewayProcess, signTestToken, startGatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';
import type { Step } from '@a2a-gateway/testbed/hermes/fake-hermes';
import type { Target } from '../client/a2a-client.ts';
import { Backend, type SeenRun } from './backend.ts';
import { Database } from './database.ts';

export const slots = [0, 1, 2];

/** Who calls which agent. Default: a caller, and the default agent. */
export interface Party {
  tenant: string;
  agentId?: string;
  role?: string;
}

interface Parts {
  database: Database;
  scripts: Map<string, Step[]>;
  steady: Backend;
  restarting: Backend[];
}

/** Three gateway processes, PostgreSQL with a standby, and three stand-ins for Hermes, all on loopback. */
export class Cluster {
  readonly database: Database;
  /** What any backend does for each prompt. */
  readonly scripts: Map<string, Step[]>;
  /** The backends between which the edited agents move. The default agent has another, which stays up. */
  readonly restarting: Backend[];
  /** Every process that has been a replica, dead or alive. */
  readonly processes: GatewayProcess[] = [];
  readonly #steady: Backend;
  readonly #replicas: GatewayProcess[] = [];
  readonly #env: Record<string, string | undefined>;

  private constructor({ database, scripts, steady, restarting }: Parts, leaseSeconds?: number) {
    this.database = database;
    this.scripts = scripts;
    this.restarting = restarting;
    this.#steady = steady;
    this.#env = {
      DATABASE_URL: database.url,
      HERMES_API_URL: steady.settings.hermes_api_url,
      HERMES_API_KEY: steady.settings.hermes_api_key,
      GATEWAY_OUTBOUND_ALLOW: '127.0.0.1',
      A2A_LEASE_DURATION: leaseSeconds?.toString(),
      // A caller that is left waiting for this long then knows that its replica is frozen.
      GATEWAY_KEEP_ALIVE_INTERVAL: '2',
    };
  }

  /** The replicas start together on an empty database, so they also race to migrate it. */
  static async start(leaseSeconds: number | undefined, closing: AsyncDisposableStack): Promise<Cluster> {
    const database = await Database.start(closing);
    const scripts = new Map<string, Step[]>();
    const startBackend = async (name: string): Promise<Backend> =>
      closing.adopt(await Backend.start(name, scripts), (backend) => backend.close());
    const steady = await startBackend('steady');
    const restarting = [await startBackend('first'), await startBackend('second')];
    const cluster = new Cluster({ database, scripts, steady, restarting }, leaseSeconds);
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
  target(slot: number, { tenant, agentId, role }: Party): Target {
    const token = signTestToken({ partitions: [`a2a#${tenant}`], role });
    return { url: this.replica(slot).agentUrl(agentId, tenant), token };
  }

  /** Of every backend. */
  runs(): SeenRun[] {
    return [this.#steady, ...this.restarting].flatMap(({ runs }) => runs);
  }

  logs(): Record<string, unknown>[] {
    return this.processes.flatMap((replica) => replica.logs());
  }
}
