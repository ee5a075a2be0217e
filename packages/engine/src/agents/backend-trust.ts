import { digest } from '../log/ids.ts';
import { Shelf } from '../store/shelves.ts';
import type { Store } from '../store/store.ts';
import type { Agent, Backend, LooseSecret } from './agent.ts';
import { toLevel } from './levels.ts';

/** Remembers where an admin, or a secret's owner, agreed that a partition's tasks and secrets may go. */
export class BackendTrust {
  readonly #shelf: Shelf;

  constructor(store: Store, partition: string) {
    this.#shelf = new Shelf(store, 'trust', partition);
  }

  /** Anyone who could edit an agent of the first release could store what now reads as a pool. */
  async isSealed(agentId: string, layout: string): Promise<boolean> {
    return (await this.#shelf.get(digest(['pool', agentId, layout]))) !== undefined;
  }

  seal(agentId: string, layout: string): Promise<void> {
    return this.#shelf.put(digest(['pool', agentId, layout]));
  }

  /** Ties a secret to the address that its agent inherits now. */
  bind(agent: Agent, secret: LooseSecret): Promise<void> {
    return this.#shelf.put(noteId(agent, secret), { backend: agent.backend.digest });
  }

  /**
   * The agent's backend, with a problem if one of these secrets was tied to another address. With `binds`, one that is new
   * is tied now, and so is one that `follows` its address.
   */
  async check(
    agent: Agent,
    secrets: readonly LooseSecret[],
    { binds, follows }: { binds: boolean; follows(secret: LooseSecret): boolean },
  ): Promise<Backend> {
    const { backend, handler } = agent;
    for (const secret of secrets) {
      const note = await this.#shelf.get(noteId(agent, secret));
      if (note && toLevel(note.setting).backend === backend.digest) continue;
      if (!note || follows(secret)) {
        if (binds) await this.bind(agent, secret);
        continue;
      }
      const [address] = handler.config.addresses ?? [];
      const cause = `The inherited ${address} has changed, and ${secret.name} is never sent to a new address.`;
      const fix = `Enter it again in the ${secret.owner === 'agent' ? "agent's settings" : 'defaults'}, or set ${address} there.`;
      return { key: backend.key, digest: backend.digest, problem: `${cause} ${fix}` };
    }
    return backend;
  }
}

function noteId({ id, handler }: Agent, { owner, name, value }: LooseSecret): string {
  return digest(['secret', owner === 'agent' ? id : null, handler.name, name, value]);
}
