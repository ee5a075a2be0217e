import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { freePort } from '@a2a-gateway/testbed/database/postgres-server';
import { type GatewayProcess, signTestToken } from '@a2a-gateway/testbed/gateway/gateway-process';
import { textOf } from '../../client/wire.ts';
import { atMost, type Finding, figure, median, percentile } from '../report.ts';
import { type Rig, serverScript, startScript } from '../rig/rig.ts';
import { peakResidentBytes } from '../rig/usage.ts';
import type { Bench } from '../rows/row.ts';
import { clock, type Script } from '../script.ts';
import { GrpcTenant } from './grpc-tenant.ts';
import type { QuietOrders, QuietResult } from './quiet-thread.ts';
import { type Answer, type Outcome, Tenant } from './tenant.ts';

interface Setting {
  env?: Record<string, string>;
  /** Only for a scene with one replica. */
  grpc?: boolean;
}

/** One way in which a tenant can weigh on a replica, without passing any documented limit. */
export interface Case extends Setting {
  title: string;
  run(scene: Scene): Promise<Finding[]>;
}

interface Replica {
  gateway: GatewayProcess;
  peakBytes: number;
  mayEnd: boolean;
}

/** Replicas with a 512 MB heap on a new database, a loud tenant, and perhaps a quiet one on the first replica. */
export class Scene {
  readonly rig: Rig;
  readonly databaseUrl: string;
  gateway!: GatewayProcess;
  loud!: Tenant;
  /** The loud tenant, if the setting asks for gRPC. */
  grpc!: GrpcTenant;
  readonly #bench: Bench;
  readonly #env: Record<string, string>;
  readonly #replicas: Replica[] = [];
  #quiet: Worker | undefined;
  #timedFrom = 0;

  private constructor(bench: Bench, databaseUrl: string, env: Record<string, string>) {
    this.#bench = bench;
    this.rig = bench.rig;
    this.databaseUrl = databaseUrl;
    this.#env = { GATEWAY_HANDLERS: serverScript('scripted-handler.ts'), ...env };
    const timer = setInterval(() => this.#notePeaks(), 100);
    this.rig.closing.defer(() => clearInterval(timer));
  }

  static async start(bench: Bench, { env, grpc }: Setting): Promise<Scene> {
    const grpcPort = grpc ? String(await freePort()) : '';
    const scene = new Scene(bench, await bench.rig.createDatabase(), { ...env, GATEWAY_GRPC_PORT: grpcPort });
    scene.gateway = await scene.addReplica();
    scene.loud = scene.tenant('loud');
    if (grpc) scene.grpc = bench.rig.closing.use(new GrpcTenant(scene.loud, grpcPort));
    await scene.loud.save('agents/scripted', { metadata: { agent_type: 'scripted' } });
    return scene;
  }

  async addReplica(): Promise<GatewayProcess> {
    const gateway = await this.rig.startGateway(
      this.databaseUrl,
      ['--max-old-space-size=512', '--expose-gc'],
      this.#env,
    );
    this.#replicas.push({ gateway, peakBytes: 0, mayEnd: false });
    return gateway;
  }

  async stopReplica(gateway: GatewayProcess): Promise<void> {
    for (const replica of this.#replicas) replica.mayEnd ||= replica.gateway === gateway;
    await gateway.stop();
  }

  tenant(part: string, gateway = this.gateway): Tenant {
    return this.rig.closing.use(new Tenant(gateway.url, part));
  }

  script(shape: Partial<Script> = {}): Script {
    return this.#bench.load.script({ tokens: 5, everyMs: 0, ...shape });
  }

  /** A count or a duration, shrunk by `--scale`. */
  scaled(full: number): number {
    return Math.ceil(full * this.#bench.scale);
  }

  /** The heap and buffers that are left after a full collection. */
  async liveBytes(): Promise<number> {
    const { artifacts } = await this.loud.task({ agent: 'scripted', prompt: { weighsHeap: true } });
    return Number(textOf(artifacts?.[0]?.parts));
  }

  /** It has a Hermes of its own, so that all its waiting is the gateway's. */
  async addQuietTenant(): Promise<void> {
    const [hermesUrl] = await startScript([serverScript('scripted-hermes.ts')], this.rig.closing);
    await this.tenant('quiet').save('defaults', { settings: { hermes_api_url: hermesUrl } });
    const target = {
      url: this.gateway.agentUrl(undefined, 'quiet'),
      token: signTestToken({ partitions: ['a2a#quiet'] }),
    };
    const workerData: QuietOrders = { target, databaseUrl: this.databaseUrl, pid: this.gateway.pid };
    const quiet = new Worker(join(import.meta.dirname, 'quiet-thread.ts'), { workerData });
    this.rig.closing.defer(async () => void (await quiet.terminate()));
    await once(quiet, 'message');
    this.#quiet = quiet;
    this.begin();
  }

  /** Leaves the quiet tenant's sends so far out of its p99, which a long set-up would dilute. All else still counts. */
  begin(): void {
    this.#timedFrom = clock();
  }

  async verdict(): Promise<Finding[]> {
    const quiet = this.#quiet as Worker;
    // What the loud tenant's last call left behind counts too.
    await sleep(1000);
    quiet.postMessage('over');
    const [{ sends, failures, leaseLeftMs }] = (await once(quiet, 'message')) as [QuietResult];
    this.#notePeaks();
    const timed = sends.filter(({ at, ms }) => at + ms >= this.#timedFrom);
    const times = timed.map(({ ms }) => ms);
    const busy = percentile(
      timed.map(({ busyMs }) => busyMs),
      0.99,
    );
    const crashed = this.#replicas.filter(({ gateway, mayEnd }) => hasEnded(gateway) && !mayEnd);
    const cause = crashed.map(
      ({ gateway }) => /heap out of memory/.exec(gateway.stderr()) ?? gateway.stderr().slice(-300),
    );
    const spread = `median ${figure(median(times))} ms, slowest ${figure(Math.max(...times))} ms, ${times.length} sends`;
    const hasLease = leaseLeftMs > 0 && Number.isFinite(leaseLeftMs);
    return [
      atMost('crashes', crashed.length, 0, 'replicas', cause.join(', ')),
      { what: 'least time left on a lease', measured: `${figure(leaseLeftMs)} ms`, target: '> 0', met: hasLease },
      atMost('peak resident memory', Math.max(...this.#replicas.map(({ peakBytes }) => peakBytes)) / 1e6, 900, 'MB'),
      atMost('quiet tenant, failures', failures.length, 0, 'sends', failures[0]?.slice(0, 200)),
      atMost('quiet tenant, p99', percentile(times, 0.99), 500, 'ms', spread),
      { what: 'of that, a busy event loop', measured: `${figure(busy)} ms` },
    ];
  }

  #notePeaks(): void {
    for (const replica of this.#replicas) {
      if (!hasEnded(replica.gateway)) replica.peakBytes = peakResidentBytes(replica.gateway.pid) || replica.peakBytes;
    }
  }
}

function hasEnded({ child }: GatewayProcess): boolean {
  return child.exitCode !== null || child.signalCode !== null;
}

export function atOnce<Result>(count: number, call: (index: number) => Promise<Result>): Promise<Result[]> {
  return Promise.all(Array.from({ length: count }, (_, index) => call(index)));
}

export async function inTurn<Result>(count: number, call: (index: number) => Promise<Result>): Promise<Result[]> {
  const results = [];
  for (let index = 0; index < count; index++) results.push(await call(index));
  return results;
}

/** The loud tenant may be refused, but it must be told so, and some of its calls must get through. */
export function tally(
  what: string,
  answers: readonly (Outcome | Pick<Answer, 'outcome'>)[],
  [wanted, ...allowed]: readonly Outcome[] = ['served', 'refused'],
): Finding {
  const outcomes = answers.map((answer) => (typeof answer === 'string' ? answer : answer.outcome));
  const counts = [...Map.groupBy(outcomes, (outcome) => outcome)].map(([name, all]) => `${all.length} ${name}`);
  const met =
    outcomes.includes(wanted as Outcome) && outcomes.every((name) => name === wanted || allowed.includes(name));
  return { what, measured: counts.join(', '), met };
}
