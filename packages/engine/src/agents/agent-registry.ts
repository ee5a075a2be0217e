import type { AgentHandler, Json } from '@a2a-gateway/handler';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { type Access, coversPartition, mayUseAgent, refuseApprover } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import { sealProblem } from '../keyring.ts';
import type { Logger } from '../logger.ts';
import type { Memory } from '../memory.ts';
import { Rulebook } from '../rules/rulebook.ts';
import type { AgentRecord, Filter } from '../store/records.ts';
import type { Store } from '../store/store.ts';
import type { Agent, AgentPolicy, Backend, BuiltInAgent, LooseSecret } from './agent.ts';
import { BackendTrust } from './backend-trust.ts';
import { type Level, type Levels, settingName, toLevel } from './levels.ts';
import { listAgentRows } from './list-rows.ts';
import { Pools } from './pool.ts';
import { resolveBackend, resolveMember, settingKeys } from './resolve-backend.ts';
import { resolvePolicy } from './resolve-policy.ts';
import { RetiredBackends } from './retired-backends.ts';
import { selectHandler } from './select-handler.ts';

export interface AgentRegistryOptions {
  store: Store;
  memory: Memory;
  handlers: readonly AgentHandler[];
  builtInAgents: readonly BuiltInAgent[];
  defaultAgentId: string;
  /** The outermost level of settings. */
  settings: Record<string, Json>;
  /** The partitions that may use a backend whose address is in `settings`. Default: all. */
  sharedBackendPartitions?: readonly string[];
  logger: Logger;
}

/** What an agent is made from: a row, or a built-in agent in a row's shape. */
export type AgentSource = Pick<AgentRecord, 'id'> & Partial<AgentRecord>;

export function isStored(source: AgentSource): boolean {
  return source.createdAt !== undefined;
}

/** How to vet settings that are not stored yet. By default they are taken as stored. */
export interface Vetting {
  /** Whether a secret that is seen for the first time is tied to its address. */
  binds?: boolean;
  /** Saving them would seal their pool. */
  seals?: boolean;
  isEntered?(secret: LooseSecret): boolean;
}

/** The id of the settings row that all of a partition's agents inherit. */
export const defaultsId = 'defaults';
/** Bounds how long a change made on another replica goes unseen. */
const cacheMs = 1_000;
const pageSize = 100;

class MissingKeyError extends DaemonError {}

/** Another replica may have the key, or this one may get it back, so no task fails for the lack of it. */
function waitForKey(error: unknown): never {
  throw error instanceof MissingKeyError ? new DaemonError('unavailable', error.message, { cause: error }) : error;
}

export function isAgentId(id: string): boolean {
  return /^\P{Cc}{1,256}$/u.test(id) && id.isWellFormed();
}

export function parseCapabilities(text: string | null | undefined): string[] {
  try {
    return z.array(z.string()).parse(JSON.parse(text ?? '[]'));
  } catch {
    return [];
  }
}

/** The agents that callers can reach. An `Agent` holds its backend's secrets: pick from it, never show it. */
export interface AgentDirectory {
  readonly handlers: readonly AgentHandler[];
  readonly defaultAgentId: string;
  /** The agent, active or not, for anyone. It throws `agent-misconfigured` if its type or policy cannot be read. */
  find(partition: string, agentId: string): Promise<Agent | undefined>;
  /** The active agent that this principal may call. */
  resolve(access: Access, agentId?: string): Promise<Agent>;
  /** The active agents that this principal may call. One that is misconfigured is left out. */
  list(access: Access): Promise<Agent[]>;
}

/** Finds agents and resolves their settings: the agent's metadata, then the partition's defaults, then `settings`. */
export class AgentRegistry implements AgentDirectory {
  readonly handlers: readonly AgentHandler[];
  readonly defaultAgentId: string;
  readonly pools: Pools;
  readonly rulebook = new Rulebook();
  readonly retired: RetiredBackends;
  readonly #options: AgentRegistryOptions;
  readonly #environment: Level;
  readonly #settingKeys: Map<AgentHandler, string[]>;
  readonly #cache = new LRUCache<string, Promise<Agent | undefined>>({ max: 10_000, ttl: cacheMs });
  /** The first partition seen on each backend, or null once its sharing has been reported. */
  readonly #backendUsers = new LRUCache<string, { partition: string | null }>({ max: 10_000 });

  constructor(options: AgentRegistryOptions) {
    const names = options.handlers.map(({ name }) => name);
    const repeated = names.find((name, index) => names.indexOf(name) !== index);
    if (repeated) throw new Error(`Two handlers are named "${repeated}". Give each its own name.`);
    this.#options = options;
    this.handlers = options.handlers;
    this.defaultAgentId = options.defaultAgentId;
    this.pools = new Pools(options.handlers);
    this.retired = new RetiredBackends(options.store);
    this.#environment = toLevel(options.settings);
    this.#settingKeys = new Map(options.handlers.map((handler) => [handler, settingKeys(handler)]));
  }

  handlerNamed(name: string): AgentHandler | undefined {
    return this.handlers.find((handler) => handler.name === name);
  }

  /** A change made on another replica can take a second to show, unless `fresh` is set. */
  find(partition: string, agentId: string, { fresh = false } = {}): Promise<Agent | undefined> {
    if (!isAgentId(agentId)) return Promise.resolve(undefined);
    const key = `${partition}\n${agentId}`;
    const cached = fresh ? undefined : this.#cache.get(key);
    if (cached) return cached;
    const loading = this.#load(partition, agentId);
    this.#cache.set(key, loading);
    loading.catch(() => this.#cache.delete(key));
    return loading;
  }

  async resolve(access: Access, agentId = this.defaultAgentId): Promise<Agent> {
    const { principal, partition } = access;
    refuseApprover(access, 'call an agent');
    const name = JSON.stringify(agentId.slice(0, 256));
    if (!mayUseAgent(principal, agentId))
      throw new DaemonError('forbidden', `These credentials may not use the agent ${name}.`);
    const agent = await this.find(partition, agentId);
    if (!agent) throw new DaemonError('agent-not-found', `There is no agent ${name} in this partition.`);
    if (!agent.active)
      throw new DaemonError(
        'agent-not-found',
        `The agent ${name} is inactive. An operator can set its status to active.`,
      );
    this.#noteBackendUse(partition, agent);
    return agent;
  }

  async list({ principal, partition }: Access): Promise<Agent[]> {
    const { store } = this.#options;
    const [rows, defaults] = await Promise.all([this.rows(partition), store.settings.get(partition, defaultsId)]);
    const sources = new Map([...this.builtIn(), ...rows].map((source) => [source.id, source]));
    const built = await Promise.allSettled(
      [...sources.values()]
        .filter(({ id }) => principal.role !== 'approver' && mayUseAgent(principal, id))
        .map((source) => this.build(partition, source, defaults?.setting)),
    );
    return built.flatMap((result) => (result.status === 'fulfilled' && result.value.active ? [result.value] : []));
  }

  /** The newest 1,000 that are stored. */
  rows(partition: string, filter: Filter<AgentRecord> = {}): Promise<AgentRecord[]> {
    return listAgentRows(this.#options, partition, filter);
  }

  /** The partition's agents, built-in ones included, however many there are. */
  async *sources(partition: string): AsyncGenerator<AgentSource> {
    const builtIn = new Map(this.builtIn().map((source) => [source.id, source]));
    for (let offset = 0, count = pageSize; count === pageSize; offset += pageSize) {
      const rows = await this.#options.store.agents.list(partition, {}, { offset, limit: pageSize });
      for (const { id } of rows) builtIn.delete(id);
      count = rows.length;
      yield* rows;
    }
    yield* builtIn.values();
  }

  /** The agent as it was when it left this backend, for a run that is still there. */
  async findRetired(partition: string, agentId: string, backend: string): Promise<Agent | undefined> {
    const retired = await this.retired.find(partition, agentId, backend);
    if (!retired) return undefined;
    const metadata =
      'metadata' in retired ? retired.metadata : this.builtIn().find(({ id }) => id === agentId)?.metadata;
    const withPool = await this.build(partition, { id: agentId, metadata }, retired.defaults).catch(waitForKey);
    if (withPool.backends.some(({ digest }) => digest === backend)) return withPool;
    return this.build(partition, { id: agentId, metadata }, retired.defaults, { usesPool: false });
  }

  /** Like `build`, for an agent that will be called: its pool and its secrets count only where they are trusted. */
  async vet(partition: string, source: AgentSource, defaults: Json | undefined, vetting: Vetting = {}): Promise<Agent> {
    const { binds = true, seals = false, isEntered } = vetting;
    const trust = new BackendTrust(this.#options.store, partition);
    const layout = this.pools.layoutOf(source.metadata);
    const usesPool = layout !== undefined && (seals || !isStored(source) || (await trust.isSealed(source.id, layout)));
    const agent = await this.build(partition, source, defaults, { usesPool });
    const secrets = agent.backend.looseSecrets?.filter((secret) => !isEntered?.(secret)) ?? [];
    if (secrets.length === 0) return agent;
    // Whoever runs the gateway sets both a built-in agent's secrets and the environment's addresses.
    const isAtEnvironment = !agent.handler.config.addresses?.some((key) => settingName(key) in toLevel(defaults));
    const follows = ({ owner }: LooseSecret): boolean => owner === 'agent' && !isStored(source) && isAtEnvironment;
    const backend = await trust.check(agent, secrets, { binds, follows });
    return { ...agent, backend, backends: [backend] };
  }

  /** Resolves an agent from values that need not be stored yet. */
  async build(
    partition: string,
    source: AgentSource,
    defaults: Json | undefined,
    { usesPool = true } = {},
  ): Promise<Agent> {
    const { sharedBackendPartitions: shared } = this.#options;
    const metadata = toLevel(source.metadata);
    const levels: Levels = [metadata, toLevel(defaults), this.#environment];
    const unopened = sealProblem(levels);
    if (unopened) throw new MissingKeyError('agent-misconfigured', unopened);
    const handler = selectHandler(this.handlers, levels);
    const policy = resolvePolicy(levels);
    if (policy.approvalRules || policy.toolApprovalRules) await this.rulebook.load();
    const options = {
      keys: this.#settingKeys.get(handler) ?? [],
      mayUseEnvironment: shared === undefined || coversPartition(shared, partition),
    };
    const members = usesPool ? this.pools.membersOf(source.metadata) : undefined;
    const backends = await Promise.all(
      members?.map((member) => resolveMember(handler, levels, member, options)) ?? [
        resolveBackend(handler, levels, options),
      ],
    );
    return {
      id: source.id,
      name: source.name || source.id,
      active: (source.status ?? 'active').toLowerCase() === 'active',
      capabilities: parseCapabilities(source.capabilities),
      metadata,
      handler,
      policy,
      backends,
      backend: backends.find(({ problem }) => problem !== undefined) ?? (backends[0] as Backend),
      createdAt: source.createdAt,
      updatedAt: source.updatedAt,
    };
  }

  /** For a save. One that was stored some other way is not checked, and asks a person each time. */
  checkRules({ approvalRules = [], toolApprovalRules = [] }: AgentPolicy): void {
    const problems = [
      ...this.rulebook.problems('request', approvalRules).map((problem) => `approval_rules.${problem}`),
      ...this.rulebook.problems('tool', toolApprovalRules).map((problem) => `tool_approval_rules.${problem}`),
    ];
    if (problems.length > 0)
      throw new DaemonError('invalid-request', `The rules need fixing. ${problems.slice(0, 5).join('; ')}.`);
  }

  /** Call after saving an agent or a setting, so that this replica sees it at once. */
  invalidate(): void {
    this.#cache.clear();
  }

  /** The handler that these settings select, if any does. */
  handlerFor(metadata: Json, defaults: Json): AgentHandler | undefined {
    try {
      return selectHandler(this.handlers, [toLevel(metadata), toLevel(defaults), this.#environment]);
    } catch {
      return undefined;
    }
  }

  /** The agents that need no row. Their metadata holds secrets. */
  builtIn(): AgentSource[] {
    const { builtInAgents, defaultAgentId: id } = this.#options;
    return builtInAgents.some((agent) => agent.id === id) ? [...builtInAgents] : [{ id }, ...builtInAgents];
  }

  async #load(partition: string, agentId: string): Promise<Agent | undefined> {
    const { store } = this.#options;
    const [row, defaults] = await Promise.all([
      store.agents.get(partition, agentId),
      store.settings.get(partition, defaultsId),
    ]);
    const source = row ?? this.builtIn().find(({ id }) => id === agentId);
    return source && this.vet(partition, source, defaults?.setting).catch(waitForKey);
  }

  #noteBackendUse(partition: string, { handler, backend }: Agent): void {
    if (!handler.config.addresses?.length || backend.problem !== undefined) return;
    const first = this.#backendUsers.get(backend.key)?.partition;
    if (first === undefined) this.#backendUsers.set(backend.key, { partition });
    if (!first || first === partition) return;
    this.#backendUsers.set(backend.key, { partition: null });
    this.#options.logger.warn(
      { handler: handler.name, partitions: [first, partition] },
      'Two partitions use one backend. Its memory and files are shared between them, which the database cannot prevent',
    );
  }
}
