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
  subject?: string;
}

export interface ClusterOptions {
  /** Default: the gateway's. */
  leaseSeconds?: number;
  /** A built checkout of an earlier release, which every replica runs until it is upgraded. */
  upgradeFrom?: string;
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
  /** The slots that run this checkout. Only they serve MCP and chats. */
  readonly upgraded: number[];
  readonly upgradeFrom: string | undefined;
  readonly #steady: Backend;
  readonly #replicas: GatewayProcess[] = [];
  readonly #env: Record<string, string | undefined>;

  private constructor({ database, scripts, steady, restarting }: Parts, { leaseSeconds, upgradeFrom }: ClusterOptions) {
    this.upgradeFrom = upgradeFrom;
    this.upgraded = upgradeFrom ? [] : [...slots];
    this.database = database;
    this.scripts = scripts;
    this.restarting = restarting;
    this.#steady = steady;
    this.#env = {
      // The first release takes one host, so an upgrade has no failover.
      DATABASE_URL: upgradeFrom ? database.primaryUrl : database.url,
      HERMES_API_URL: steady.settings.hermes_api_url,
      HERMES_API_KEY: steady.settings.hermes_api_key,
      GATEWAY_OUTBOUND_ALLOW: '127.0.0.1',
      A2A_LEASE_DURATION: leaseSeconds?.toString(),
      // The audit reads every task, as fast as it can.
      GATEWAY_RATE_LIMIT: '10000000',
      // A caller that is left waiting for this long then knows that its replica is frozen.
      GATEWAY_KEEP_ALIVE_INTERVAL: '2',
    };
  }

  /** The replicas start together on an empty database, so they also race to migrate it. */
  static async start(options: ClusterOptions, closing: AsyncDisposableStack): Promise<Cluster> {
    const database = await Database.start(closing);
    const scripts = new Map<string, Step[]>();
    const startBackend = async (name: string): Promise<Backend> =>
      closing.adopt(await Backend.start(name, scripts), (backend) => backend.close());
    const steady = await startBackend('steady');
    const restarting = [await startBackend('first'), await startBackend('second')];
    const cluster = new Cluster({ database, scripts, steady, restarting }, options);
    closing.defer(async () => void (await Promise.all(cluster.processes.map((replica) => replica.kill()))));
    await Promise.all(slots.map((slot) => cluster.startReplica(slot)));
    return cluster;
  }

  async startReplica(slot: number, isUpgraded = this.upgraded.includes(slot)): Promise<void> {
    const release = isUpgraded ? {} : { checkout: this.upgradeFrom, built: true };
    const replica = await startGatewayProcess({ env: this.#env, ...release });
    this.processes.push(replica);
    this.#replicas[slot] = replica;
  }

  /** Replaces the next replica of the earlier release, as a rolling deploy does: the new one starts, then the old stops. */
  async upgradeOne(): Promise<void> {
    const slot = this.upgraded.length;
    const old = this.replica(slot);
    await this.startReplica(slot, true);
    const stopped = old.stop();
    this.upgraded.push(slot);
    await stopped;
  }

  countTakeovers(): number {
    return this.logs().filter(({ msg }) => msg === 'Took over a task').length;
  }

  replica(slot: number): GatewayProcess {
    return this.#replicas[slot] as GatewayProcess;
  }

  /** Every tenant's caller has the same name, so only the partition keeps them apart. */
  target(slot: number, { tenant, agentId, role, subject }: Party): Target {
    const token = signTestToken({ partitions: [`a2a#${tenant}`], role, subject });
    return { url: this.replica(slot).agentUrl(agentId, tenant), token };
  }

  /** Of every backend. */
  runs(): SeenRun[] {
    return [this.#steady, ...this.restarting].flatMap(({ runs }) => runs);
  }

  /** Without the line for each request, of which a long run has millions. */
  logs(): Record<string, unknown>[] {
    return this.processes.flatMap((replica) => replica.logs().filter(({ msg }) => msg !== 'request'));
  }
}
