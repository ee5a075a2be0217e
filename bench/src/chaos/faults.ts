import { setTimeout as sleep } from 'node:timers/promises';
import { userMessage } from '../client/a2a-client.ts';
import { TaskPicture, type WireTask } from '../client/wire.ts';
import { slots } from './cluster.ts';
import { Random } from './random.ts';
import { insist, type Scene } from './scene.ts';
import type { Traffic } from './traffic.ts';

const promisedRecoveryMs = 15_000;
/** The first three come in every run, in this order. */
const kinds = ['kill', 'freeze', 'database restart', 'kill and freeze', 'kill in an outage', 'SIGTERM'] as const;
type Kind = (typeof kinds)[number] | 'failover' | 'dropped connections' | 'upgrade';
/** Its kills take each slot in turn: a new replica among old ones, one beside another new one, and an old one. */
export const upgradePlan: readonly Kind[] = [
  ...(['upgrade', 'dropped connections', 'kill', 'database restart', 'freeze'] as const),
  ...(['upgrade', 'kill', 'kill', 'kill in an outage', 'kill and freeze'] as const),
  ...(['upgrade', 'freeze'] as const),
];
const roundsPerRestart = 10;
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

  /** It goes on past `rounds` for as long as the traffic is late. */
  async inflict(rounds: number, roundMs: number, traffic: Traffic): Promise<void> {
    const { cluster, tell } = this.#scene;
    let restarts: Promise<unknown> | undefined;
    for (const kind of this.#plan(rounds)) {
      const left = rounds - this.done.length;
      if (traffic.isClosed || (left <= 0 && !traffic.isLate)) break;
      if (!cluster.upgradeFrom && this.done.length % roundsPerRestart === 1) {
        await restarts;
        restarts = this.#restartBackends(Math.max(1, Math.min(left, roundsPerRestart) - 1) * roundMs);
      }
      const round = sleep(roundMs);
      await sleep(kind === 'upgrade' ? roundMs / 2 : 1000 + this.#random.below(1000));
      tell(`${kind.padEnd(20)} ${traffic.started.length} tasks so far`);
      await this.#inflict(kind);
      this.done.push(kind);
      await round;
    }
    await restarts;
  }

  *#plan(rounds: number): Generator<Kind> {
    if (this.#scene.cluster.upgradeFrom) yield* upgradePlan;
    else {
      const plan: Kind[] = kinds.slice(0, 3);
      while (plan.length < rounds - 2) plan.push(...this.#random.shuffled(kinds));
      plan.splice(3 + new Random(this.#scene.seed, 'failover').below(rounds - 4), 0, 'failover');
      yield* ['dropped connections', ...plan] as const;
    }
    for (;;) yield* this.#random.shuffled(kinds);
  }

  /** Each restarts once, whatever else is broken at the time. */
  #restartBackends(withinMs: number): Promise<unknown> {
    const { seed, cluster, tell } = this.#scene;
    const restarts = cluster.restarting.map(async (backend, index) => {
      const random = new Random(seed, `backend ${index} in round ${this.done.length}`);
      await sleep(random.below(withinMs));
      tell('backend restart');
      await backend.restart({ drainingMs: random.below(1000), downMs: random.below(this.#leaseMs * 1.25) });
    });
    return Promise.all(restarts);
  }

  async #inflict(kind: Kind): Promise<unknown> {
    const { cluster } = this.#scene;
    const [first = 0, second = 0] = this.#random.shuffled(slots);
    switch (kind) {
      case 'kill':
        // For a lease after an outage, no replica takes anything over.
        if (['database restart', 'kill in an outage', 'failover'].includes(this.done.at(-1) ?? ''))
          await sleep(this.#leaseMs);
        if (!cluster.upgradeFrom) return this.#killAndMeasure(first, second);
        return this.#killAndMeasure(this.recoveriesMs.length % 3, (this.recoveriesMs.length + 1) % 3);
      case 'dropped connections':
        return this.#dropConnections();
      case 'upgrade':
        return cluster.upgradeOne();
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

  /** It comes before any replica has been killed or frozen, so no takeover can have another cause. */
  async #dropConnections(): Promise<void> {
    const { cluster, findings } = this.#scene;
    await cluster.database.dropConnections();
    await sleep(this.#leaseMs);
    const takeovers = cluster.countTakeovers();
    findings.require(takeovers === 0, 'alive', `${takeovers} tasks were taken over`);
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
