import { LRUCache } from 'lru-cache';
import type { Agent, Backend } from '../agents/agent.ts';
import type { AgentRegistry } from '../agents/agent-registry.ts';
import { checkBackend } from '../agents/check-health.ts';
import type { Logger } from '../logger.ts';
import { mapFew } from '../map-few.ts';
import { repeat } from '../repeat.ts';
import { Shelf } from '../store/shelves.ts';
import type { Store } from '../store/store.ts';
import type { Timing } from '../timing.ts';

/** A pool's member, as this replica last found it. */
export interface MemberHealth {
  partition: string;
  agentId: string;
  handler: string;
  member: string;
  up: boolean;
}

interface WatchedPool {
  partition: string;
  agentId: string;
  /** By digest. */
  members: Map<string, MemberHealth>;
  firstProbe?: Promise<void>;
}

interface Parts {
  store: Store;
  agents: AgentRegistry;
  timing: Timing;
  logger: Logger;
}

const recentMs = 3_600_000;
const noteEveryMs = recentMs / 6;
const probeSeconds = 3;
const retriesPerProbe = 5;

/** Knows which backends have worked lately, on any replica, and which members of the pools in use here are up. */
export class BackendHealth {
  readonly close: () => Promise<void>;
  readonly #parts: Parts;
  readonly #worked: Shelf;
  readonly #noted = new LRUCache<string, true>({ max: 10_000, ttl: noteEveryMs });
  readonly #pools = new LRUCache<string, WatchedPool>({ max: 1_000, ttl: 24 * recentMs, updateAgeOnGet: true });

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#worked = new Shelf(parts.store, 'backends');
    const probeAll = async (): Promise<void> =>
      void (await mapFew([...this.#pools.values()], (pool) => this.#probe(pool)));
    this.close = repeat(parts.timing.retryMs * retriesPerProbe, probeAll, parts.logger);
  }

  members(): MemberHealth[] {
    return [...this.#pools.values()].flatMap(({ members }) => [...members.values()].map((member) => ({ ...member })));
  }

  /** The members that are up. From now on the pool is probed. */
  async upMembers(partition: string, agent: Agent): Promise<Backend[]> {
    const key = poolId(partition, agent.id);
    const pool: WatchedPool = this.#pools.get(key) ?? { partition, agentId: agent.id, members: new Map() };
    this.#pools.set(key, pool);
    if (agent.backends.some(({ digest }) => !pool.members.has(digest))) {
      pool.firstProbe ??= this.#probeMembers(pool, agent).finally(() => {
        pool.firstProbe = undefined;
      });
      await pool.firstProbe;
    }
    return agent.backends.filter(({ digest }) => pool.members.get(digest)?.up !== false);
  }

  /** What a task found. A pool's member that is marked down stays so until a probe or another task finds otherwise. */
  note(partition: string, { id, backend }: Agent, up: boolean): void {
    const member =
      backend.member === undefined ? undefined : this.#pools.peek(poolId(partition, id))?.members.get(backend.digest);
    if (member) member.up = up;
    if (!up || this.#noted.has(backend.digest)) return;
    this.#noted.set(backend.digest, true);
    this.#worked.put(backend.digest).catch(() => this.#noted.delete(backend.digest));
  }

  async workedRecently({ digest }: Backend): Promise<boolean> {
    if (this.#noted.has(digest)) return true;
    const note = await this.#worked.get(digest);
    return note !== undefined && Date.now() - note.updatedAt.getTime() < recentMs + noteEveryMs;
  }

  async sweep(): Promise<void> {
    for await (const { id, updatedAt } of this.#worked.all())
      if (Date.now() - updatedAt.getTime() > 2 * recentMs) await this.#worked.delete(id);
  }

  async #probe(pool: WatchedPool): Promise<void> {
    const agent = await this.#parts.agents.find(pool.partition, pool.agentId).catch(() => null);
    if (agent === null) return;
    if (agent?.backend.member === undefined) this.#pools.delete(poolId(pool.partition, pool.agentId));
    else await this.#probeMembers(pool, agent);
  }

  async #probeMembers(pool: WatchedPool, agent: Agent): Promise<void> {
    const { partition, agentId } = pool;
    const probe = async (backend: Backend): Promise<[string, MemberHealth]> => {
      const { status } = await checkBackend({ ...agent, backend }, probeSeconds, this.#parts.logger);
      if (status === 'ok') this.note(partition, { ...agent, backend }, true);
      const up = status === 'ok' || status === 'unchecked';
      return [backend.digest, { partition, agentId, handler: agent.handler.name, member: String(backend.member), up }];
    };
    pool.members = new Map(await Promise.all(agent.backends.map(probe)));
  }
}

function poolId(partition: string, agentId: string): string {
  return `${partition}\n${agentId}`;
}
