import type { Json } from '@a2a-gateway/handler';
import { DaemonError } from '../daemon-error.ts';
import type { Store } from '../store/store.ts';
import type { Agent } from './agent.ts';
import { type AgentRegistry, type AgentSource, isStored } from './agent-registry.ts';
import { BackendTrust } from './backend-trust.ts';
import { settingName, toLevel } from './levels.ts';
import { isMasked } from './secret-mask.ts';

/** An agent's source and its partition's defaults, which together decide its backends. */
export type Setup = [source: AgentSource | undefined, defaults: Json];

/** Whether a save gave this secret itself, not its mask. */
export function wasEntered(given: Json | undefined, name: string): boolean {
  const value = toLevel(given)[settingName(name)];
  return value !== undefined && !isMasked(value);
}

function unlessMisconfigured(error: unknown): undefined {
  if (!DaemonError.is(error, 'agent-misconfigured')) throw error;
}

/** What a change of settings must leave behind, so that runs and secrets stay with their backends. */
export class BackendMoves {
  readonly #store: Store;
  readonly #registry: AgentRegistry;

  constructor(store: Store, registry: AgentRegistry) {
    this.#store = store;
    this.#registry = registry;
  }

  /** Call before the change is stored. It keeps the settings of each backend that the agent is about to leave. */
  async prepare(partition: string, before: Setup, after: Setup): Promise<void> {
    const [source, defaults] = before;
    if (!source) return;
    const usable = async (setup: Setup, binds: boolean): Promise<string[]> =>
      (await this.#resolve(partition, setup, binds))?.backends.flatMap((b) =>
        b.problem === undefined ? b.digest : [],
      ) ?? [];
    const [had, keeps] = [await usable(before, true), await usable(after, false)];
    const retired = {
      agentId: source.id,
      ...(isStored(source) && { metadata: source.metadata ?? null }),
      defaults,
      at: Date.now(),
    };
    for (const backend of had)
      if (!keeps.includes(backend)) await this.#registry.retired.keep(partition, backend, retired);
  }

  /** Call once `given` is stored. Whoever enters a secret means it for the address that applies at that time. */
  async bindEntered(
    partition: string,
    [source, defaults]: Setup,
    owner: 'agent' | 'defaults',
    given: Json | undefined,
  ): Promise<void> {
    const agent = source && (await this.#registry.build(partition, source, defaults).catch(unlessMisconfigured));
    const trust = new BackendTrust(this.#store, partition);
    for (const secret of agent?.backend.looseSecrets ?? [])
      if (agent && secret.owner === owner && wasEntered(given, secret.name)) await trust.bind(agent, secret);
  }

  async #resolve(partition: string, [source, defaults]: Setup, binds: boolean): Promise<Agent | undefined> {
    return source && this.#registry.vet(partition, source, defaults, { binds }).catch(unlessMisconfigured);
  }
}
