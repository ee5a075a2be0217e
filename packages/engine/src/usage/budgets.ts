import { type Access, checkAccess, requireManager } from '../access.ts';
import { deleteRow, saveRow } from '../agents/save-row.ts';
import { auditRecord, fieldChanges, plainFields } from '../audit/audit-record.ts';
import { DaemonError } from '../daemon-error.ts';
import { type ApiKeys, keySubject } from '../keys/api-keys.ts';
import { mapFew } from '../map-few.ts';
import type { AuditRecord } from '../store/audit.ts';
import type { Store } from '../store/store.ts';
import type { BudgetLimits, BudgetRecord } from '../store/usage.ts';
import { measures, partitionBudget, readCounts, type Spending, spendingOf, spentMeasure } from './budget.ts';
import type { Meters } from './meters.ts';
import { monthOf } from './month.ts';
import { requireLedger } from './usage-ledger.ts';

/** A budget, and how much of it this month has used. */
export interface Budget {
  /** The key's subject, or null for the partition's budget. */
  subject: string | null;
  limits: BudgetLimits;
  used: Spending;
  /** A limit is reached, so new tasks are refused. */
  spent: boolean;
  resetsAt: Date;
  updatedAt: Date;
  updatedBy: string;
}

function checkLimits(given: BudgetLimits): BudgetLimits {
  const entries = Object.entries(given).filter(([, limit]) => limit !== undefined);
  for (const [field, limit] of entries) {
    const isCount = field === 'cost' ? Number.isFinite : Number.isSafeInteger;
    if (measures.some((measure) => measure === field) && isCount(limit) && limit >= 0) continue;
    const message = 'A budget takes tasks and tokens as whole numbers and cost as a number, none below 0.';
    throw new DaemonError('invalid-request', message, { field });
  }
  if (entries.length > 0) return Object.fromEntries(entries);
  throw new DaemonError('invalid-request', 'A budget needs a limit on tasks, tokens or cost.');
}

function auditOf({ principal }: Access, target: string, before?: BudgetLimits, after?: BudgetLimits): AuditRecord {
  const details = { changes: fieldChanges(before && plainFields(before), after && plainFields(after)) };
  return auditRecord(principal.subject, { action: after ? 'budget.set' : 'budget.removed', target, details });
}

/** Monthly budgets. An admin sets the partition's. With `keyId`, an operator sets that key's. */
export class Budgets {
  readonly #store: Store;
  readonly #keys: ApiKeys;
  readonly #meters: Meters;

  /** @internal */
  constructor(store: Store, keys: ApiKeys, meters: Meters) {
    this.#store = store;
    this.#keys = keys;
    this.#meters = meters;
  }

  /** The partition's first. An operator who is limited to some agents gets only those of the keys that they can list. */
  async list(access: Access): Promise<Budget[]> {
    requireManager(checkAccess(access), 'read budgets');
    const records = await requireLedger(this.#store).budgets.all(access.partition);
    const visible = access.principal.agents && new Set((await this.#keys.list(access)).map(keySubject));
    const shown = records.filter(({ id }) => visible?.has(id) ?? true);
    shown.sort((a, b) => (a.id === partitionBudget || (b.id !== partitionBudget && a.id < b.id) ? -1 : 1));
    return mapFew(shown, (record) => this.#show(access, record));
  }

  /** Replaces all the limits. It gives nothing if there is no such key. */
  async set(access: Access, given: BudgetLimits, keyId?: string): Promise<Budget | undefined> {
    const id = await this.#idToChange(access, keyId);
    if (id === undefined) return undefined;
    const { partition, principal } = access;
    const { budgets } = requireLedger(this.#store);
    const limits = checkLimits(given);
    const saved = await saveRow(budgets, partition, async () => {
      const [row, now] = [await budgets.get(partition, id), new Date()];
      const record = { id, limits, updatedBy: principal.subject, createdAt: row?.createdAt ?? now, updatedAt: now };
      return { record, row, audit: auditOf(access, id, row?.limits, limits) };
    });
    this.#meters.forget(partition, id);
    return this.#show(access, saved);
  }

  /** Says whether there was such a budget. */
  async remove(access: Access, keyId?: string): Promise<boolean> {
    const id = await this.#idToChange(access, keyId);
    if (id === undefined) return false;
    const { budgets } = requireLedger(this.#store);
    const removed = await deleteRow(budgets, access.partition, async () => {
      const row = await budgets.get(access.partition, id);
      return row && { row, audit: auditOf(access, id, row.limits) };
    });
    this.#meters.forget(access.partition, id);
    return removed;
  }

  async #idToChange(access: Access, keyId: string | undefined): Promise<string | undefined> {
    const { principal } = checkAccess(access);
    requireManager(access, 'change budgets');
    requireLedger(this.#store);
    if (principal.issuedBy !== undefined)
      throw new DaemonError('forbidden', 'An API key cannot change budgets. Sign in as an operator or admin.');
    if (keyId === undefined) {
      if (principal.role === 'admin') return partitionBudget;
      throw new DaemonError('forbidden', "Only an admin may change a partition's budget.");
    }
    const key = await this.#keys.get(access, keyId);
    return key && keySubject(key);
  }

  async #show({ partition }: Access, { id, limits, updatedAt, updatedBy }: BudgetRecord): Promise<Budget> {
    const month = monthOf(Date.now());
    const used = spendingOf(await readCounts(requireLedger(this.#store), partition, id, month));
    return {
      subject: id === partitionBudget ? null : id,
      ...{ limits, used, updatedAt, updatedBy },
      spent: spentMeasure(limits, used) !== undefined,
      resetsAt: month.endsAt,
    };
  }
}
