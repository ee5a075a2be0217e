import { isDeepStrictEqual } from 'node:util';
import type { Json } from '@a2a-gateway/handler';
import { type Access, isManager, mayUseAgent, refuseApprover, requireManager } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import { maxCounted } from '../limits.ts';
import type { RowSource } from '../row-source.ts';
import type { Verdict } from '../rules/rule.ts';
import { type RuleTrial, tryRules } from '../rules/try-rules.ts';
import { checkFilter, checkName, checkText, isStorableName, storableJson } from '../storable.ts';
import type { AgentRecord, Filter } from '../store/records.ts';
import type { Store } from '../store/store.ts';
import type { Agent } from './agent.ts';
import { type AgentRegistry, type AgentSource, defaultsId, type Vetting } from './agent-registry.ts';
import { BackendMoves, wasEntered } from './backend-moves.ts';
import { BackendTrust } from './backend-trust.ts';
import { agentAudit } from './catalog-audit.ts';
import { poolKey } from './pool.ts';
import { checkRowId, deleteRow, type Precondition, requireObject, saveRow } from './save-row.ts';
import { SettingCatalog } from './setting-catalog.ts';
import { SettingsGuard, type UrlCheck } from './settings-guard.ts';

/** A field that is left out keeps its value. `metadata` replaces the whole of the stored one. */
export interface AgentChange {
  id: string;
  name?: string | null;
  capabilities?: readonly string[] | null;
  endpointUrl?: string | null;
  status?: string | null;
  metadata?: Json;
  /** Default: the principal's subject. */
  updatedBy?: string;
}

/** An agent as a listing shows it. One that cannot be resolved has a `problem` and no `agent`. */
export interface AgentEntry {
  /** Masked. A built-in agent has no dates. */
  source: AgentSource;
  agent?: Agent;
  problem?: string;
  /** Stored settings that look like a mistake. Only a manager gets them. */
  warnings: string[];
  /** Why this manager may not delete its row. */
  undeletable?: string;
}

interface AgentPlan {
  record: AgentRecord;
  row: AgentRecord | undefined;
  /** The row, or the built-in agent that it will replace. */
  before: AgentSource | undefined;
  defaults: Json;
  vetting: Vetting;
}

type OnAgentDeleted = (access: Access, agentId: string) => Promise<void>;

const ignoredPool = `The pool in "${poolKey}" is not used until an admin has checked its addresses and saved the agent.`;

function kept<T>(given: T | null | undefined, stored: T | null | undefined): T | null {
  return given === undefined ? (stored ?? null) : given;
}

/** Reads, saves and deletes agents and settings for every surface. Records that it returns have their secrets masked. */
export class Catalog extends SettingCatalog {
  readonly #store: Store;
  readonly #registry: AgentRegistry;
  readonly #guard: SettingsGuard;
  readonly #moves: BackendMoves;
  readonly #onDeleted: OnAgentDeleted;

  constructor(store: Store, registry: AgentRegistry, checkWebhookUrl: UrlCheck, onDeleted: OnAgentDeleted) {
    const guard = new SettingsGuard(registry.handlers, checkWebhookUrl);
    const moves = new BackendMoves(store, registry);
    super({ store, registry, guard, moves });
    this.#store = store;
    this.#registry = registry;
    this.#guard = guard;
    this.#moves = moves;
    this.#onDeleted = onDeleted;
  }

  async getAgent(access: Access, id: string): Promise<AgentRecord | undefined> {
    refuseApprover(access, 'read agents');
    const row = mayUseAgent(access.principal, id) ? await this.#agentRow(access, id) : undefined;
    return row && this.#showAgent(access, row);
  }

  /** Stored agents. */
  agentRows(access: Access, filter: Filter<AgentRecord>): RowSource<AgentRecord> {
    const { partition, principal } = access;
    refuseApprover(access, 'read agents');
    checkFilter(filter);
    return {
      list: async (page) => {
        const rows = principal.agents
          ? (await this.#namedAgents(access, filter)).slice(page.offset, page.offset + page.limit)
          : await this.#store.agents.list(partition, filter, page);
        return rows.map((row) => this.#showAgent(access, row));
      },
      count: async () =>
        principal.agents
          ? (await this.#namedAgents(access, filter)).length
          : this.#store.agents.count(partition, filter, maxCounted),
    };
  }

  /** Stored and built-in agents, resolved: all of them, or the one with this id. */
  async entries(access: Access, id?: string): Promise<AgentEntry[]> {
    refuseApprover(access, 'read agents');
    const [rows, defaults] = await Promise.all([
      id === undefined
        ? this.#registry.rows(access.partition)
        : this.#agentRow(access, id).then((row) => (row ? [row] : [])),
      this.#defaults(access),
    ]);
    const sources = new Map([...this.#registry.builtIn(), ...rows].map((source) => [source.id, source]));
    const wanted = [...sources.values()].filter(
      (source) => (id === undefined || source.id === id) && mayUseAgent(access.principal, source.id),
    );
    const inherited = this.#guard.warnings(defaults).map((warning) => `In the defaults, ${warning}`);
    return Promise.all(
      wanted.map(async (source) => {
        const resolved = await this.#resolve(access, source, defaults, { binds: false });
        const isPoolIgnored =
          resolved.agent?.backend.member === undefined &&
          resolved.agent &&
          this.#registry.pools.layoutOf(source.metadata);
        const warnings = [
          ...this.#guard.warnings(source.metadata),
          ...inherited,
          ...(isPoolIgnored ? [ignoredPool] : []),
        ];
        return {
          source: this.#showAgent(access, source),
          warnings: isManager(access.principal) ? warnings : [],
          undeletable: isManager(access.principal) ? this.#whyUndeletable(access, source) : undefined,
          ...resolved,
        };
      }),
    );
  }

  async saveAgent(access: Access, change: AgentChange, precondition?: Precondition): Promise<AgentRecord> {
    const { partition } = access;
    let defaults: Json = null;
    const saved = await saveRow(this.#store.agents, partition, async () => {
      const plan = await this.#planAgent(access, change, precondition);
      const { record, row, before, vetting } = plan;
      defaults = plan.defaults;
      // An agent that is already broken can still be renamed or switched off.
      if (!before || !isDeepStrictEqual(record.metadata, before.metadata ?? {})) await this.#validate(access, plan);
      const layout = this.#registry.pools.layoutOf(record.metadata);
      if (vetting.seals && layout !== undefined) await new BackendTrust(this.#store, partition).seal(record.id, layout);
      await this.#moves.prepare(partition, [before, defaults], [record, defaults]);
      return { record, row, audit: agentAudit(access, this.#guard, record.id, [before, record]) };
    });
    await this.#moves.bindEntered(partition, [saved, defaults], 'agent', change.metadata);
    this.#registry.invalidate();
    return this.#showAgent(access, saved);
  }

  /** The agent that `saveAgent` would make, under the same rules. Nothing is stored. */
  async previewAgent(access: Access, change: AgentChange): Promise<Agent> {
    return this.#validate(access, await this.#planAgent(access, change));
  }

  /** Like `previewAgent`, under defaults that are not stored yet either. The record is not masked. @internal */
  async tryAgent(
    access: Access,
    change: AgentChange,
    defaults: Json,
    inDefaults: Vetting,
  ): Promise<{ record: AgentRecord } & Pick<AgentEntry, 'agent' | 'problem'>> {
    const { record, vetting: own } = await this.#planAgent(access, change);
    const vetting: Vetting = { ...own, isEntered: (secret) => [own, inDefaults].some((v) => v.isEntered?.(secret)) };
    return { record, ...(await this.#resolve(access, record, defaults, vetting)) };
  }

  /**
   * Says whether there was a row. A built-in agent with the same id takes its place. Tasks that have not started fail,
   * and runs can finish or be canceled.
   */
  async deleteAgent(access: Access, id: string, precondition?: Precondition): Promise<boolean> {
    this.#requireAgentManager(access, id);
    const deleted = await deleteRow(this.#store.agents, access.partition, async () => {
      const [row, defaults] = await Promise.all([this.#agentRow(access, id), this.#defaults(access)]);
      if (!row) return undefined;
      precondition?.(row);
      this.#guard.checkAdminSettings(access.principal, row.metadata, this.#builtIn(id)?.metadata);
      await this.#moves.prepare(access.partition, [row, defaults], [undefined, defaults]);
      return { row, audit: agentAudit(access, this.#guard, id, [row, undefined]) };
    });
    this.#registry.invalidate();
    if (deleted) await this.#onDeleted(access, id);
    return deleted;
  }

  /** What a list of approval rules would make of a sample. Nothing is stored. */
  tryRules(access: Access, trial: RuleTrial): Promise<Verdict> {
    return tryRules(this.#registry.rulebook, access, trial);
  }

  /** Whether an agent with this id exists without a row. */
  isBuiltIn(id: string): boolean {
    return this.#builtIn(id) !== undefined;
  }

  async #planAgent(access: Access, change: AgentChange, precondition?: Precondition): Promise<AgentPlan> {
    const { id, capabilities, updatedBy = access.principal.subject } = change;
    this.#requireAgentManager(access, id);
    checkRowId(id, 'The agent id');
    checkName(change.name, 'The agent name');
    checkName(change.status, 'status');
    checkName(updatedBy, 'updatedBy');
    checkText(change.endpointUrl, 'The endpoint URL', 2048);
    requireObject(change.metadata, 'metadata');

    const [row, defaults] = await Promise.all([this.#agentRow(access, id), this.#defaults(access)]);
    const before = row ?? this.#builtIn(id);
    precondition?.(before);
    const stored = before?.metadata ?? {};
    const metadata =
      change.metadata === undefined
        ? stored
        : this.#guard.accept(access.principal, change.metadata, stored, 'metadata');
    this.#guard.refuseMisspellings(metadata, stored, 'metadata');
    this.#guard.checkSwitch(
      access.principal,
      this.#registry.handlerFor(stored, defaults),
      this.#registry.handlerFor(metadata, defaults),
    );
    const now = new Date();
    const record: AgentRecord = {
      id,
      name: kept(change.name, before?.name),
      capabilities:
        capabilities === undefined
          ? (before?.capabilities ?? '[]')
          : JSON.stringify(storableJson([...(capabilities ?? [])], 'capabilities', 16_384)),
      endpointUrl: kept(change.endpointUrl, before?.endpointUrl),
      status: change.status ?? before?.status ?? 'active',
      metadata,
      updatedBy,
      createdAt: row?.createdAt ?? now,
      updatedAt: now,
    };
    const vetting: Vetting = {
      binds: false,
      // Without a row, the pool is the built-in agent's, which only an admin could have changed.
      seals: !row || (access.principal.role === 'admin' && change.metadata !== undefined),
      isEntered: ({ owner, name }) => owner === 'agent' && wasEntered(change.metadata, name),
    };
    return { record, row, before, defaults, vetting };
  }

  async #validate(access: Access, { record, defaults, vetting }: AgentPlan): Promise<Agent> {
    const { agent, problem } = await this.#resolve(access, record, defaults, vetting);
    if (!agent || problem !== undefined) throw new DaemonError('invalid-request', String(problem));
    this.#registry.checkRules(agent.policy);
    return agent;
  }

  async #resolve(
    { partition }: Access,
    source: AgentSource,
    defaults: Json,
    vetting: Vetting,
  ): Promise<Pick<AgentEntry, 'agent' | 'problem'>> {
    try {
      const agent = await this.#registry.vet(partition, source, defaults, vetting);
      return { agent, problem: agent.backend.problem };
    } catch (error) {
      if (!DaemonError.is(error, 'agent-misconfigured')) throw error;
      return { problem: error.message };
    }
  }

  #whyUndeletable({ principal }: Access, { id, metadata }: AgentSource): string | undefined {
    return this.#guard.adminRefusal(principal, metadata, this.#builtIn(id)?.metadata);
  }

  #requireAgentManager(access: Access, id: string): void {
    requireManager(access, 'change agents');
    if (mayUseAgent(access.principal, id)) return;
    throw new DaemonError('forbidden', `These credentials may not use the agent ${JSON.stringify(id.slice(0, 256))}.`);
  }

  async #namedAgents(access: Access, filter: Filter<AgentRecord>): Promise<AgentRecord[]> {
    const rows = await this.#registry.rows(access.partition, filter);
    return rows.filter(({ id }) => mayUseAgent(access.principal, id));
  }

  async #agentRow({ partition }: Access, id: string): Promise<AgentRecord | undefined> {
    return isStorableName(id) ? this.#store.agents.get(partition, id) : undefined;
  }

  async #defaults(access: Access): Promise<Json> {
    return (await this.#store.settings.get(access.partition, defaultsId))?.setting ?? null;
  }

  #builtIn(id: string): AgentSource | undefined {
    return this.#registry.builtIn().find((source) => source.id === id);
  }

  /** A caller learns which agents there are, and nothing of how they are set up. */
  #showAgent<Source extends AgentSource>({ principal }: Access, source: Source): Source {
    if (!isManager(principal)) return { ...source, metadata: null, endpointUrl: null, updatedBy: null };
    return { ...source, metadata: this.#guard.hide(source.metadata ?? null) };
  }
}
