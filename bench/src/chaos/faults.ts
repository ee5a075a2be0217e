import { setTimeout as sleep } from 'node:timers/promises';
import { userMessage } from '../client/a2a-client.ts';
import { TaskPicture, type WireTask } from '../client/wire.ts';
import { slots } from './cluster.ts';
import { Random } from './random.ts';
import { insist, type Scene } from './scene.ts';

const promisedRecoveryMs = 15_000;
/** The first three come in every run, in this order. */
const kinds = ['kill', 'freeze', 'database restart', 'kill and freeze', 'kill in an outage', 'SIGTERM'] as const;
type Kind = (typeof kinds)[number] | 'failover';
const standbyLagMs = 1_000;

/** Breaks things, one round at a time. */
export class Faults {
  readonly done: Kind[] = [];
  /** From each lone `kill -9` until a run of that replica's read as completed on another. */
  readonly recoveriesMs: number[] = [];
  readonly #scene: Scene;
  readonly #leaseMs: number;
  readonly #random: Random;

  constructor(scene: Scene, leaseMs: number) {
    this.#scene = scene;
    this.#leaseMs = leaseMs;
    this.#random = new Random(scene.seed, 'faults');
  }

  /** Backends restart whatever else is broken at the time. */
  async inflict(rounds: number, roundMs: number): Promise<void> {
    const { seed, cluster, tell } = this.#scene;
    const restarts = cluster.restarting.map(async (backend, index) => {
      const random = new Random(seed, `backend ${index}`);
      await sleep(roundMs + random.below((rounds - 2) * roundMs));
      tell('backend restart');
      await backend.restart({ drainingMs: random.below(1000), downMs: random.below(this.#leaseMs * 1.25) });
    });
    await Promise.all([...restarts, this.#inflictInTurn(rounds, roundMs)]);
  }

  /** One of the rounds, after the first three, is the failover. */
  async #inflictInTurn(rounds: number, roundMs: number): Promise<void> {
    const plan: Kind[] = kinds.slice(0, 3);
    while (plan.length < rounds - 1) plan.push(...this.#random.shuffled(kinds));
    plan.splice(3 + new Random(this.#scene.seed, 'failover').below(rounds - 3), 0, 'failover');
    for (const kind of plan.slice(0, rounds)) {
      const round = sleep(roundMs);
      await sleep(1000 + this.#random.below(1000));
      this.#scene.tell(kind);
      await this.#inflict(kind);
      this.done.push(kind);
      await round;
    }
  }

  async #inflict(kind: Kind): Promise<unknown> {
    const { cluster } = this.#scene;
    const [first = 0, second = 0] = this.#random.shuffled(slots);
    switch (kind) {
      case 'kill':
        // For a lease after an outage, no replica takes anything over.
        if (['database restart', 'kill in an outage', 'failover'].includes(this.done.at(-1) ?? ''))
          await sleep(this.#leaseMs);
        return this.#killAndMeasure(first, second);
      case 'freeze':
        return this.#freeze(first);
      case 'database restart':
        return this.#outage();
      case 'kill and freeze':
        return Promise.all([this.#freeze(second), this.#kill(first).then(() => cluster.startReplica(first))]);
      case 'kill in an outage':
        await Promise.all([this.#outage(), sleep(this.#random.below(500)).then(() => this.#kill(first))]);
        return cluster.startReplica(first);
      case 'failover':
        return cluster.database.failOver(standbyLagMs);
      case 'SIGTERM':
        return Promise.all([cluster.replica(first).stop(), cluster.startReplica(first)]);
    }
  }

  #kill(slot: number): Promise<void> {
    return this.#scene.cluster.replica(slot).kill();
  }

  /** Long enough for its tasks to be taken over, so that it wakes as a stale owner. */
  async #freeze(slot: number): Promise<void> {
    const replica = this.#scene.cluster.replica(slot);
    replica.freeze();
    await sleep(this.#leaseMs * 1.125 + this.#random.below(1000));
    replica.thaw();
  }

  async #outage(): Promise<void> {
    const { primary } = this.#scene.cluster.database;
    await primary.stop(this.#random.pick(['fast', 'crash'] as const));
    await sleep(this.#random.below(this.#leaseMs * 1.25));
    await primary.start();
  }

  /** The backend ends a run of the victim's at the moment of the kill, so all of the time taken is the gateway's. */
  async #killAndMeasure(victim: number, witness: number): Promise<void> {
    const { cluster, client, findings } = this.#scene;
    const name = `probe ${this.done.length}`;
    const killed = Promise.withResolvers<void>();
    cluster.scripts.set(name, ['before ', { wait: killed.promise }, 'after']);
    const params = { message: userMessage(name, name), configuration: { returnImmediately: true } };
    const errand = { tenant: 'probe', random: new Random(this.#scene.seed, name), among: [victim] };
    const { task } = await insist<{ task: WireTask }>(this.#scene, errand, 'SendMessage', params);

    const waitUntil = async (isReached: (picture: TaskPicture) => boolean): Promise<TaskPicture> => {
      let picture = new TaskPicture();
      for (const endsAt = Date.now() + 2 * promisedRecoveryMs; !isReached(picture) && Date.now() < endsAt; ) {
        await sleep(100);
        picture = await client
          .call<WireTask>(cluster.target(witness, errand), 'GetTask', { id: task.id })
          .then(TaskPicture.of, () => picture);
      }
      return picture;
    };
    await waitUntil(({ answer }) => answer !== '');
    const killedAt = Date.now();
    await this.#kill(victim);
    killed.resolve();
    const restarted = cluster.startReplica(victim);
    const { state, answer } = await waitUntil(({ isFinal }) => isFinal);
    const tookMs = Date.now() - killedAt;
    this.recoveriesMs.push(tookMs);
    const isRecovered = state === 'completed' && answer === 'before after' && tookMs <= promisedRecoveryMs;
    findings.require(isRecovered, 'recovery', `${name} was ${state} after ${tookMs} ms`);
    await restarted;
  }
}
