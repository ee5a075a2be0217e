import { type Access, checkAccess, requireManager } from '../access.ts';
import { agentScope } from '../audit/audit-trail.ts';
import { DaemonError } from '../daemon-error.ts';
import { nanosPerUnit } from '../log/usage-change.ts';
import { checkFilter } from '../storable.ts';
import type { Store } from '../store/store.ts';
import { addCounts, dayOf, noUsage, type UsageGroup, type UsageStore, type UsageSum } from '../store/usage.ts';
import { monthOf } from './month.ts';

export interface UsageRequest {
  /** Days in UTC, such as `2026-03-31`, both inclusive. Default: the month of the other, or this month. */
  from?: string;
  to?: string;
  groupBy?: readonly UsageGroup[];
  agentId?: string;
  caller?: string;
}

/** It has the fields that it was grouped by. */
export type UsageRow = Omit<UsageSum, 'nanoCost'> & { cost: number };

export interface UsageReport {
  from: string;
  to: string;
  /** In the order of `groupBy`. */
  rows: UsageRow[];
  total: UsageRow;
}

const groups: readonly UsageGroup[] = ['agent', 'caller', 'day'];
const dayMs = 86_400_000;
const maxDays = 366;
const maxRows = 50_000;

function refuse(field: string, message: string): never {
  throw new DaemonError('invalid-request', message, { field });
}

function timeOf(day: string | undefined, field: string): number | undefined {
  if (day === undefined) return undefined;
  const time = /^2\d{3}-\d\d-\d\d$/.test(day) ? Date.parse(day) : Number.NaN;
  if (Number.isNaN(time) || dayOf(time) !== day) refuse(field, `${field} must be a day such as 2026-03-31.`);
  return time;
}

function periodOf(request: UsageRequest): { from: string; to: string } {
  const [start, end] = [timeOf(request.from, 'from'), timeOf(request.to, 'to')];
  const month = monthOf(start ?? end ?? Date.now());
  const { from = month.from, to = month.to } = request;
  if (to < from) refuse('to', 'to must not be before from.');
  if (Date.parse(to) - Date.parse(from) >= maxDays * dayMs) refuse('to', `Ask for at most ${maxDays} days at a time.`);
  return { from, to };
}

function toRow({ nanoCost, ...sum }: UsageSum): UsageRow {
  return { ...sum, cost: nanoCost / nanosPerUnit };
}

export function requireLedger({ usage }: Store): UsageStore {
  if (usage) return usage;
  throw new DaemonError('not-supported', "This gateway's store keeps no usage or budgets.");
}

/** What a partition's tasks have used, by day. It outlives the tasks. */
export class UsageLedger {
  readonly #store: Store;

  /** @internal */
  constructor(store: Store) {
    this.#store = store;
  }

  /** An operator who is limited to some agents gets only their usage. */
  async report(access: Access, request: UsageRequest = {}): Promise<UsageReport> {
    const { agentId, caller } = request;
    requireManager(checkAccess(access), 'read usage');
    const ledger = requireLedger(this.#store);
    checkFilter({ agentId, caller });
    const groupBy = [...new Set(request.groupBy)];
    if (!groupBy.every((group) => groups.includes(group))) refuse('groupBy', `groupBy takes ${groups.join(', ')}.`);
    const period = periodOf(request);

    const query = { ...period, groupBy, caller, agentIds: agentScope(access, agentId) };
    const sums = await ledger.sum(access.partition, query, maxRows + 1);
    if (sums.length > maxRows)
      refuse('groupBy', `That gives more than ${maxRows} rows. Ask for fewer days, one agent, or fewer groups.`);
    sums.sort((a, b) => {
      const group = groupBy.find((name) => a[name] !== b[name]);
      return group && String(a[group]) < String(b[group]) ? -1 : 1;
    });
    return { ...period, rows: sums.map(toRow), total: toRow(sums.reduce(addCounts, noUsage())) };
  }
}
