import { setTimeout as sleep } from 'node:timers/promises';
import { agents } from './plan.ts';
import { Random } from './random.ts';
import { onAnyReplica, type Scene } from './scene.ts';

/** Plays a tenant's admin, who changes its agents under their open tasks. */
export class Editor {
  moves = 0;
  deletions = 0;
  readonly #scene: Scene;
  readonly #tenant: string;
  readonly #random: Random;
  readonly #saves = new Map<string, number>();

  constructor(tenant: string, scene: Scene) {
    this.#scene = scene;
    this.#tenant = tenant;
    this.#random = new Random(scene.seed, `editor ${tenant}`);
  }

  async createAgents(): Promise<void> {
    await this.#move(agents.moved);
    await this.#move(agents.deleted);
  }

  async play(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await sleep(1000 + this.#random.below(3000));
      await this.#move(agents.moved);
      this.moves++;
      // An attempt that timed out may have deleted it.
      await this.#request('DELETE', agents.deleted, [404]);
      this.deletions++;
      await sleep(this.#random.below(500));
      await this.#move(agents.deleted);
    }
  }

  /** Each save names the other backend than the last did. */
  #move(agentId: string): Promise<unknown> {
    const { restarting } = this.#scene.cluster;
    const saves = this.#saves.get(agentId) ?? 0;
    this.#saves.set(agentId, saves + 1);
    return this.#request('PUT', agentId, [], { metadata: restarting[saves % restarting.length]?.settings });
  }

  #request(method: 'PUT' | 'DELETE', agentId: string, expected: number[], body?: object): Promise<unknown> {
    const errand = { tenant: this.#tenant, role: 'admin', random: this.#random, expected };
    return onAnyReplica(this.#scene, errand, ({ url, token }) =>
      this.#scene.client.change({ url: new URL(`../../api/agents/${agentId}`, url).href, token }, method, body),
    );
  }
}
