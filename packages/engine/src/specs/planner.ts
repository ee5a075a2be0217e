import type { AgentHandler, Json } from '@a2a-gateway/handler';
import type { Access } from '../access.ts';
import type { Agent } from '../agents/agent.ts';
import type { AgentRegistry, AgentSource, Vetting } from '../agents/agent-registry.ts';
import type { Catalog } from '../agents/catalog.ts';
import type { Precondition } from '../agents/save-row.ts';
import type { SettingsGuard } from '../agents/settings-guard.ts';
import { fieldChanges } from '../audit/audit-record.ts';
import { DaemonError } from '../daemon-error.ts';
import type { Store } from '../store/store.ts';
import { conflict } from '../tenants/tenant.ts';
import type { Budgets } from '../usage/budgets.ts';
import { checkSetting } from './check-settings.ts';
import { changedSettings, type Settings } from './merge-settings.ts';
import type { SpecChange, SpecPath, SpecProblem } from './tenant-spec.ts';

export interface SpecParts {
  store: Store;
  registry: AgentRegistry;
  guard: SettingsGuard;
  /** These two serve a tenant that is not declared yet. */
  catalog: Catalog;
  budgets: Budgets;
}

/** A change, and how to make it. */
export interface Step {
  change: SpecChange;
  /** Comes before the defaults change. */
  prepare?(): Promise<unknown>;
  write(): Promise<unknown>;
}

/** A save is refused unless the row is still the one that was planned from. */
export function isStill(read: { updatedAt?: Date } | undefined, what: string): Precondition {
  return (current) => {
    if (current?.updatedAt?.getTime() !== read?.updatedAt?.getTime())
      throw conflict(`Someone else changed ${what} meanwhile, so the rest was not applied. Apply it again.`);
  };
}

/** What is gathered while one tenant's spec is compared with the store. */
export class Planner {
  readonly parts: SpecParts;
  readonly access: Access;
  readonly prune: boolean;
  readonly problems: SpecProblem[] = [];
  readonly warnings: string[] = [];
  readonly unlisted: string[] = [];

  constructor(parts: SpecParts, access: Access, prune: boolean) {
    this.parts = parts;
    this.access = access;
    this.prune = prune;
  }

  /** Which of the keys that the spec lacks are to go. */
  drop<Key extends string>(at: SpecPath, keys: Key[]): Key[] {
    if (this.prune) return keys;
    this.unlisted.push(...keys.map((key) => [...at, key].join('.')));
    return [];
  }

  /** Says whether they are sound. What is stored already blocks nothing. */
  async checkSettings(
    at: SpecPath,
    [stored, given]: [Json | undefined, Settings],
    handlers: readonly AgentHandler[],
  ): Promise<boolean> {
    const known = this.problems.length;
    for (const entry of changedSettings(stored, given)) {
      for (const { path, message } of await checkSetting(this.parts.registry, handlers, entry))
        this.problems.push({ path: [...at, entry[0], ...path], message });
    }
    return this.problems.length === known;
  }

  /** A save's refusal, at the setting that it names. Anything else is thrown again. */
  toProblem(error: unknown, at: SpecPath, settingsAt = at): SpecProblem {
    if (!DaemonError.is(error, 'invalid-request')) throw error;
    const [, key] = /^(?:metadata|setting)\.(\w+)/.exec(error.field ?? '') ?? [];
    return { path: key ? [...settingsAt, key] : at, message: error.message };
  }

  differences(before: object | undefined, after: object | undefined): SpecChange['fields'] {
    const [from, to] = [before, after].map(
      (fields) => fields && { stored: fields as Json, shown: this.parts.guard.hide(fields as Json) },
    );
    return fieldChanges(from, to) as SpecChange['fields'];
  }

  /** An agent as it would be called under these defaults. Nothing is stored. */
  async resolve(source: AgentSource, defaults: Json, vetting?: Vetting): Promise<{ agent?: Agent; problem?: string }> {
    try {
      const agent = await this.parts.registry.vet(this.access.partition, source, defaults, {
        ...vetting,
        binds: false,
      });
      return { agent, problem: agent.backend.problem };
    } catch (error) {
      if (!DaemonError.is(error, 'agent-misconfigured')) throw error;
      return { problem: error.message };
    }
  }
}
