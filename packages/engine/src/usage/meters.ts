import { LRUCache } from 'lru-cache';
import type { Access } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import { addCounts, type BudgetLimits, dayOf, type UsageCounts, type UsageStore } from '../store/usage.ts';
import { partitionBudget, readCounts, type Spending, spendingOf, spentMeasure } from './budget.ts';
import { monthOf } from './month.ts';

/** Bounds how long another replica's tasks, or its change to a budget, go unseen. */
const freshMs = 1_000;
/** A day that ended this long ago has stopped changing, so it is read only this often. */
const settledMs = 600_000;
const dayMs = 86_400_000;

interface Reading {
  limits: BudgetLimits;
  used: Spending;
  resetsAt: Date;
}

/** A task that this replica let in. Until it is stored, and for a reading that began before, the ledger may lack it. */
interface Admitted {
  storedAt?: number;
}

/** One budget, as this replica last saw it. */
class Meter {
  readonly admitted = new Set<Admitted>();
  readonly #ledger: UsageStore;
  readonly #partition: string;
  readonly #id: string;
  #reading: Promise<Reading | undefined> | undefined;
  #staleAt = 0;
  #settled: { days: string; readAt: number; counts: UsageCounts } | undefined;

  constructor(ledger: UsageStore, partition: string, id: string) {
    this.#ledger = ledger;
    this.#partition = partition;
    this.#id = id;
  }

  /** Gives nothing if there is no such budget. */
  read(): Promise<Reading | undefined> {
    if (this.#reading && performance.now() < this.#staleAt) return this.#reading;
    this.#staleAt = Number.POSITIVE_INFINITY;
    const reading = this.#load();
    this.#reading = reading;
    const keepFor = (ms: number) => (): void => {
      if (this.#reading === reading) this.#staleAt = performance.now() + ms;
    };
    reading.then(keepFor(freshMs), keepFor(0));
    return reading;
  }

  forget(): void {
    this.#reading = undefined;
    this.#settled = undefined;
  }

  refusal({ limits, used: stored, resetsAt }: Reading): DaemonError | undefined {
    const used = { ...stored, tasks: stored.tasks + this.admitted.size };
    const measure = spentMeasure(limits, used);
    if (!measure) return undefined;
    const [owner, raiser] = this.#id === partitionBudget ? ['partition', 'an admin'] : ['key', 'an operator'];
    const figures = { used: String(used[measure]), limit: String(limits[measure]), resetsAt: resetsAt.toISOString() };
    const cause = `This ${owner} has used its monthly budget for ${measure}: ${figures.used} of ${figures.limit}.`;
    const message = `${cause} It resets at ${figures.resetsAt}, and ${raiser} can raise it.`;
    return new DaemonError('over-budget', message, { details: { budget: owner, measure, ...figures } });
  }

  async #load(): Promise<Reading | undefined> {
    const budget = await this.#ledger.budgets.get(this.#partition, this.#id);
    const [beganAt, now] = [performance.now(), Date.now()];
    const used = budget && (await this.#spending(now));
    for (const task of this.admitted)
      if (task.storedAt !== undefined && task.storedAt <= beganAt) this.admitted.delete(task);
    return budget && used && { limits: budget.limits, used, resetsAt: monthOf(now).endsAt };
  }

  async #spending(now: number): Promise<Spending> {
    const read = (from: string, to: string): Promise<UsageCounts> =>
      readCounts(this.#ledger, this.#partition, this.#id, { from, to });
    const month = monthOf(now);
    const split = Math.max(now - settledMs, Date.parse(month.from));
    const lastSettled = dayOf(split - dayMs);
    const days = `${month.from} ${lastSettled}`;
    if (this.#settled?.days !== days || now - this.#settled.readAt > settledMs)
      this.#settled = { days, readAt: now, counts: await read(month.from, lastSettled) };
    const { counts } = this.#settled;
    return spendingOf(addCounts(await read(dayOf(split), dayOf(now)), counts));
  }
}

/** A new task's place in its budgets. Disposing of it gives the place back, unless the task was stored. */
export interface Allowance extends Disposable {
  refusal?: DaemonError;
  noteStored(): void;
}

/** Holds new tasks against their partition's budget and their key's. */
export class Meters {
  readonly #ledger: UsageStore | undefined;
  readonly #meters = new LRUCache<string, Meter>({ max: 10_000 });

  constructor(ledger: UsageStore | undefined) {
    this.#ledger = ledger;
  }

  /** The task counts from now, or a burst would pass a limit before its first task was stored. */
  async admit({ partition, principal: { subject } }: Access): Promise<Allowance> {
    const ids = subject.startsWith('key:') ? [partitionBudget, subject] : [partitionBudget];
    const meters = ids.flatMap((id) => this.#meter(partition, id) ?? []);
    const readings = await Promise.all(meters.map((meter) => meter.read()));
    const refusal = meters.map((meter, index) => readings[index] && meter.refusal(readings[index])).find(Boolean);
    const counting = refusal ? [] : meters.filter((_, index) => readings[index]);
    const task: Admitted = {};
    for (const { admitted } of counting) admitted.add(task);
    return {
      refusal,
      noteStored() {
        task.storedAt = performance.now();
      },
      [Symbol.dispose]() {
        if (task.storedAt === undefined) for (const { admitted } of counting) admitted.delete(task);
      },
    };
  }

  /** After a budget is changed here. */
  forget(partition: string, id: string): void {
    this.#meter(partition, id)?.forget();
  }

  #meter(partition: string, id: string): Meter | undefined {
    if (!this.#ledger) return undefined;
    const name = `${partition}\n${id}`;
    const meter = this.#meters.get(name) ?? new Meter(this.#ledger, partition, id);
    this.#meters.set(name, meter);
    return meter;
  }
}
