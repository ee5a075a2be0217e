import type { Json } from '@a2a-gateway/handler';
import { type Access, requireManager } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import { maxCounted } from '../limits.ts';
import type { RowSource } from '../row-source.ts';
import { checkName, isStorableName } from '../storable.ts';
import type { SettingRecord } from '../store/records.ts';
import type { Store } from '../store/store.ts';
import { type AgentRegistry, defaultsId } from './agent-registry.ts';
import type { BackendMoves } from './backend-moves.ts';
import { settingAudit } from './catalog-audit.ts';
import { checkRowId, deleteRow, type Precondition, requireObject, saveRow } from './save-row.ts';
import { checkGivenSettings, type SettingsGuard } from './settings-guard.ts';

/** `setting` replaces the whole of the stored one, and keeps it when left out. */
export interface SettingChange {
  id: string;
  setting?: Json;
  updatedBy?: string;
}

export interface CatalogParts {
  store: Store;
  registry: AgentRegistry;
  guard: SettingsGuard;
  moves: BackendMoves;
}

function refuseMisconfigured(error: unknown): never {
  throw DaemonError.is(error, 'agent-misconfigured') ? new DaemonError('invalid-request', error.message) : error;
}

function requireSettingsManager(access: Access): void {
  requireManager(access, 'change settings');
  if (access.principal.agents === undefined) return;
  throw new DaemonError('forbidden', 'Settings apply to every agent, and these credentials are limited to some.');
}

/** Reads, saves and deletes settings rows, of which `defaults` is the one that agents inherit. */
export class SettingCatalog {
  readonly #parts: CatalogParts;

  constructor(parts: CatalogParts) {
    this.#parts = parts;
  }

  async getSetting(access: Access, id: string): Promise<SettingRecord | undefined> {
    requireManager(access, 'read settings');
    const row = await this.#row(access, id);
    return row && this.#show(row);
  }

  settingRows(access: Access): RowSource<SettingRecord> {
    const { settings } = this.#parts.store;
    requireManager(access, 'read settings');
    return {
      list: async (page) => (await settings.list(access.partition, {}, page)).map((row) => this.#show(row)),
      count: () => settings.count(access.partition, {}, maxCounted),
    };
  }

  async saveSetting(access: Access, change: SettingChange, precondition?: Precondition): Promise<SettingRecord> {
    const { store, registry, guard, moves } = this.#parts;
    const { principal, partition } = access;
    const { id, setting: given, updatedBy = principal.subject } = change;
    requireSettingsManager(access);
    checkRowId(id, 'The setting id');
    checkName(updatedBy, 'updatedBy');
    const saved = await saveRow(store.settings, partition, async () => {
      const row = await this.#row(access, id);
      precondition?.(row);
      const setting =
        given === undefined ? (row?.setting ?? {}) : guard.accept(principal, given, row?.setting, 'setting');
      if (id === defaultsId) {
        await this.checkDefaults(access, setting, row?.setting);
        await this.#prepareDefaults(access, row?.setting ?? null, setting);
      }
      const now = new Date();
      const record = { id, setting, updatedBy, createdAt: row?.createdAt ?? now, updatedAt: now };
      return { record, row, audit: settingAudit(access, guard, id, [row, record]) };
    });
    for (const { name } of id === defaultsId ? registry.handlers : [])
      await moves.bindEntered(partition, [{ id, metadata: { agent_type: name } }, saved.setting], 'defaults', given);
    registry.invalidate();
    return this.#show(saved);
  }

  /** Throws unless these may replace the `stored` defaults. @internal */
  async checkDefaults({ partition }: Access, setting: Json, stored: Json | undefined): Promise<void> {
    const { registry, guard } = this.#parts;
    requireObject(setting, 'setting');
    guard.refuseMisspellings(setting, stored, 'setting');
    guard.refusePool(setting, stored);
    const { policy } = await registry.build(partition, { id: defaultsId }, setting).catch(refuseMisconfigured);
    registry.checkRules(policy);
    await checkGivenSettings(registry.handlers, setting);
  }

  async deleteSetting(access: Access, id: string): Promise<void> {
    const { store, registry, guard } = this.#parts;
    requireSettingsManager(access);
    await deleteRow(store.settings, access.partition, async () => {
      const row = await this.#row(access, id);
      if (!row) return undefined;
      guard.checkAdminSettings(access.principal, row.setting, undefined);
      if (id === defaultsId) await this.#prepareDefaults(access, row.setting, null);
      return { row, audit: settingAudit(access, guard, id, [row, undefined]) };
    });
    registry.invalidate();
  }

  async #prepareDefaults({ principal, partition }: Access, before: Json, after: Json): Promise<void> {
    const { registry, guard, moves } = this.#parts;
    const [from, to] = [registry.handlerFor(null, before), registry.handlerFor(null, after)];
    guard.checkSwitch(principal, from, to);
    if (from === to && guard.changedAddress(before, after) === undefined) return;
    for await (const source of registry.sources(partition))
      await moves.prepare(partition, [source, before], [source, after]);
  }

  async #row({ partition }: Access, id: string): Promise<SettingRecord | undefined> {
    return isStorableName(id) ? this.#parts.store.settings.get(partition, id) : undefined;
  }

  #show(row: SettingRecord): SettingRecord {
    return { ...row, setting: this.#parts.guard.hide(row.setting) };
  }
}
