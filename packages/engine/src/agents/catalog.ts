import { isDeepStrictEqual } from 'node:util';
import type { AgentHandler, Json } from '@a2a-gateway/handler';
import { type Access, isManager, mayUseAgent, refuseApprover, requireManager } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import { maxCounted } from '../limits.ts';
import type { RowSource } from '../row-source.ts';
import { checkFilter, checkName, checkText, isJsonObject, isStorableName, storableJson } from '../storable.ts';
import type { AgentRecord, Filter, SettingRecord } from '../store/records.ts';
import type { Store } from '../store/store.ts';
import type { Agent } from './agent.ts';
import { type AgentRegistry, type AgentSource, defaultsId, isAgentId } from './agent-registry.ts';
import { deleteRow, type Precondition, saveRow } from './save-row.ts';
import { checkGivenSettings, SettingsGuard, type UrlCheck } from './settings-guard.ts';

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

/** `setting` replaces the whole of the stored one, and keeps it when left out. */
export interface SettingChange {
  id: string;
  setting?: Json;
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
}

const maxListed = 1_000;

function checkRowId(id: string, field: string): void {
  // No URL can name "." or "..".
  if (isAgentId(id) && id !== '.' && id !== '..') return;
  const rule = '1 to 256 characters of valid Unicode, with no control characters, and not "." or ".."';
  throw new DaemonError('invalid-request', `${field} must be ${rule}.`, { field });
}

function requireObject(value: Json | undefined, field: string): void {
  if (value === undefined || value === null || isJsonObject(value)) return;
  throw new DaemonError('invalid-request', `${field} must be a JSON object.`, { field });
}

function kept<T>(given: T | null | undefined, stored: T | null | undefined): T | null {
  return given === undefined ? (stored ?? null) : given;
}

function refuseMisconfigured(error: unknown): never {
  throw DaemonError.is(error, 'agent-misconfigured') ? new DaemonError('invalid-request', error.message) : error;
}

/** Reads, saves and deletes agents and settings for every surface. Records that it returns have their secrets masked. */
export class Catalog {
  readonly #store: Store;
  readonly #registry: AgentRegistry;
  readonly #guard: SettingsGuard;

  constructor(store: Store, registry: AgentRegistry, checkWebhookUrl: UrlCheck) {
    this.#store = store;
    this.#registry = registry;
    this.#guard = new SettingsGuard(registry.handlers, checkWebhookUrl);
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
        ? this.#store.agents.list(access.partition, {}, { offset: 0, limit: maxListed })
        : this.#agentRow(access, id).then((row) => (row ? [row] : [])),
      this.#defaults(access),
    ]);
    const sources = new Map([...this.#registry.builtIn(), ...rows].map((source) => [source.id, source]));
    const wanted = [...sources.values()].filter(
      (source) => (id === undefined || source.id === id) && mayUseAgent(access.principal, source.id),
    );
    const inherited = this.#guard.warnings(defaults).map((warning) => `In the defaults, ${warning}`);
    return Promise.all(
      wanted.map(async (source) => ({
        source: this.#showAgent(access, source),
        warnings: isManager(access.principal) ? [...this.#guard.warnings(source.metadata), ...inherited] : [],
        ...(await this.#resolve(access, source, defaults)),
      })),
    );
  }

  async saveAgent(access: Access, change: AgentChange, precondition?: Precondition): Promise<AgentRecord> {
    const saved = await saveRow(this.#store.agents, access.partition, async () => {
      const { record, row, defaults, isUnchanged } = await this.#planAgent(access, change, precondition);
      // An agent that is already broken can still be renamed or switched off.
      if (!isUnchanged) await this.#validate(access, record, defaults);
      return { record, row };
    });
    this.#registry.invalidate();
    return this.#showAgent(access, saved);
  }

  /** The agent that `saveAgent` would make, under the same rules. Nothing is stored. */
  async previewAgent(access: Access, change: AgentChange): Promise<Agent> {
    const { record, defaults } = await this.#planAgent(access, change);
    return this.#validate(access, record, defaults);
  }

  /** Says whether there was a row. A built-in agent with the same id takes its place. */
  async deleteAgent(access: Access, id: string, precondition?: Precondition): Promise<boolean> {
    this.#requireAgentManager(access, id);
    const deleted = await deleteRow(this.#store.agents, access.partition, async () => {
      const row = await this.#agentRow(access, id);
      if (!row) return undefined;
      precondition?.(row);
      this.#guard.checkAddresses(access.principal, row.metadata, this.#builtIn(id)?.metadata);
      return row;
    });
    this.#registry.invalidate();
    return deleted;
  }

  /** Whether an agent with this id exists without a row. */
  isBuiltIn(id: string): boolean {
    return this.#builtIn(id) !== undefined;
  }

  async getSetting(access: Access, id: string): Promise<SettingRecord | undefined> {
    requireManager(access, 'read settings');
    const row = await this.#settingRow(access, id);
    return row && this.#showSetting(row);
  }

  settingRows(access: Access): RowSource<SettingRecord> {
    const { settings } = this.#store;
    requireManager(access, 'read settings');
    return {
      list: async (page) => (await settings.list(access.partition, {}, page)).map((row) => this.#showSetting(row)),
      count: () => settings.count(access.partition, {}, maxCounted),
    };
  }

  async saveSetting(access: Access, change: SettingChange, precondition?: Precondition): Promise<SettingRecord> {
    const { id, setting: given, updatedBy = access.principal.subject } = change;
    this.#requireSettingsManager(access);
    checkRowId(id, 'The setting id');
    checkName(updatedBy, 'updatedBy');
    const saved = await saveRow(this.#store.settings, access.partition, async () => {
      const row = await this.#settingRow(access, id);
      precondition?.(row);
      const setting =
        given === undefined
          ? (row?.setting ?? {})
          : this.#guard.accept(access.principal, given, row?.setting, 'setting');
      if (id === defaultsId) await this.#checkDefaults(access, row?.setting, setting);
      const now = new Date();
      return { record: { id, setting, updatedBy, createdAt: row?.createdAt ?? now, updatedAt: now }, row };
    });
    this.#registry.invalidate();
    return this.#showSetting(saved);
  }

  async deleteSetting(access: Access, id: string): Promise<void> {
    this.#requireSettingsManager(access);
    await deleteRow(this.#store.settings, access.partition, async () => {
      const row = await this.#settingRow(access, id);
      if (!row) return undefined;
      this.#guard.checkAddresses(access.principal, row.setting, undefined);
      if (id === defaultsId) this.#checkSwitch(access, [null, row.setting], [null, null]);
      return row;
    });
    this.#registry.invalidate();
  }

  async #planAgent(
    access: Access,
    change: AgentChange,
    precondition?: Precondition,
  ): Promise<{ record: AgentRecord; row: AgentRecord | undefined; defaults: Json; isUnchanged: boolean }> {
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
    this.#checkSwitch(access, [stored, defaults], [metadata, defaults]);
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
    return { record, row, defaults, isUnchanged: before !== undefined && isDeepStrictEqual(metadata, stored) };
  }

  async #validate(access: Access, source: AgentSource, defaults: Json): Promise<Agent> {
    const { agent, problem } = await this.#resolve(access, source, defaults);
    if (!agent || problem !== undefined) throw new DaemonError('invalid-request', String(problem));
    return agent;
  }

  async #resolve(
    { partition }: Access,
    source: AgentSource,
    defaults: Json,
  ): Promise<Pick<AgentEntry, 'agent' | 'problem'>> {
    try {
      const agent = await this.#registry.build(partition, source, defaults);
      return { agent, problem: agent.backend.problem };
    } catch (error) {
      if (!DaemonError.is(error, 'agent-misconfigured')) throw error;
      return { problem: error.message };
    }
  }

  async #checkDefaults(access: Access, before: Json | undefined, after: Json): Promise<void> {
    requireObject(after, 'setting');
    this.#guard.refuseMisspellings(after, before, 'setting');
    await this.#registry.build(access.partition, { id: defaultsId }, after).catch(refuseMisconfigured);
    await checkGivenSettings(this.#registry.handlers, after);
    this.#checkSwitch(access, [null, before ?? null], [null, after]);
  }

  /** Each pair is an agent's metadata and the partition's defaults. */
  #checkSwitch({ principal }: Access, before: [Json, Json], after: [Json, Json]): void {
    const select = ([metadata, defaults]: [Json, Json]): AgentHandler | undefined =>
      this.#registry.handlerFor(metadata, defaults);
    this.#guard.checkSwitch(principal, select(before), select(after));
  }

  #requireAgentManager(access: Access, id: string): void {
    requireManager(access, 'change agents');
    if (mayUseAgent(access.principal, id)) return;
    throw new DaemonError('forbidden', `These credentials may not use the agent ${JSON.stringify(id.slice(0, 256))}.`);
  }

  #requireSettingsManager(access: Access): void {
    requireManager(access, 'change settings');
    if (access.principal.agents === undefined) return;
    throw new DaemonError('forbidden', 'Settings apply to every agent, and these credentials are limited to some.');
  }

  async #namedAgents(access: Access, filter: Filter<AgentRecord>): Promise<AgentRecord[]> {
    const rows = await this.#store.agents.list(access.partition, filter, { offset: 0, limit: maxListed });
    return rows.filter(({ id }) => mayUseAgent(access.principal, id));
  }

  async #agentRow({ partition }: Access, id: string): Promise<AgentRecord | undefined> {
    return isStorableName(id) ? this.#store.agents.get(partition, id) : undefined;
  }

  async #settingRow({ partition }: Access, id: string): Promise<SettingRecord | undefined> {
    return isStorableName(id) ? this.#store.settings.get(partition, id) : undefined;
  }

  async #defaults(access: Access): Promise<Json> {
    return (await this.#settingRow(access, defaultsId))?.setting ?? null;
  }

  #builtIn(id: string): AgentSource | undefined {
    return this.#registry.builtIn().find((source) => source.id === id);
  }

  /** A caller learns which agents there are, and nothing of how they are set up. */
  #showAgent<Source extends AgentSource>({ principal }: Access, source: Source): Source {
    if (!isManager(principal)) return { ...source, metadata: null, endpointUrl: null, updatedBy: null };
    return { ...source, metadata: this.#guard.hide(source.metadata ?? null) };
  }

  #showSetting(row: SettingRecord): SettingRecord {
    return { ...row, setting: this.#guard.hide(row.setting) };
  }
}
