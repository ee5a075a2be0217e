import type { Approval, ApprovalQuery, Task } from '@a2a-gateway/cli/api';
import type { PartitionApi } from '../../api/partition-api.ts';
import { type Outcome, outcomeOf, readStanding } from './outcome.tsx';

export interface Entry {
  approval: Approval;
  outcome?: Outcome;
}

export interface InboxView {
  entries: Entry[];
  /** Pending approvals that are not among the entries. */
  more: number;
}

const pageSize = 100;

export function keyOf({ taskId, id }: Approval): string {
  return `${taskId} ${id}`;
}

/** Whether a later arrival lapses before one that is above it. */
export function isOutOfOrder(entries: Entry[]): boolean {
  const deadlines = entries.flatMap(({ approval, outcome }) => (outcome ? [] : approval.expiresAt));
  return deadlines.some((deadline, index) => deadline < (deadlines[index - 1] ?? ''));
}

/** The approvals on screen. Updates only append and mark: an entry moves or leaves when the person asks for it. */
export class Inbox {
  readonly #entries = new Map<string, Entry>();
  #pages = 1;

  showMore(): void {
    this.#pages += 1;
  }

  clearSettled(): void {
    for (const [key, { outcome }] of this.#entries) if (outcome) this.#entries.delete(key);
  }

  /** The next refresh fills it again, the most urgent first. */
  clear(): void {
    this.#entries.clear();
  }

  async refresh(api: PartitionApi): Promise<InboxView> {
    const pending = new Map<string, Approval>();
    const unlisted = (): Entry[] => this.#waiting().filter(({ approval }) => !pending.has(keyOf(approval)));
    let cursor: string | null = '';
    let total = 0;
    // More urgent arrivals push cards past the pages that are shown. Read on while that is cheaper than asking of each.
    const readsOn = (): boolean => unlisted().length > Math.max(0, total - pending.size) / pageSize;
    for (let count = 0; cursor !== null && (count < this.#pages || readsOn()); count += 1) {
      const query: ApprovalQuery = { order: 'deadline', limit: pageSize, cursor };
      const page = await api.call('GET approvals', { query });
      for (const approval of page.approvals) pending.set(keyOf(approval), approval);
      ({ nextCursor: cursor, total } = page);
    }

    await Promise.all(unlisted().map(async (entry) => Object.assign(entry, await readStanding(api, entry.approval))));
    for (const [index, approval] of [...pending.values()].entries()) {
      if (index < this.#pages * pageSize || this.#entries.has(keyOf(approval))) this.#put(approval);
    }
    return { entries: [...this.#entries.values()], more: Math.max(0, total - this.#waiting().length) };
  }

  /** For a link to one task. */
  async refreshTask(api: PartitionApi, taskId: string): Promise<InboxView & { task: Task }> {
    const task = await api.call('GET tasks/{id}', { id: taskId });
    for (const entry of this.#waiting()) entry.outcome = outcomeOf(task, entry.approval.id);
    if (task.approval) this.#put(task.approval);
    return { entries: [...this.#entries.values()], more: 0, task };
  }

  #waiting(): Entry[] {
    return [...this.#entries.values()].filter(({ outcome }) => !outcome);
  }

  #put(approval: Approval): void {
    this.#entries.set(keyOf(approval), { ...this.#entries.get(keyOf(approval)), approval });
  }
}
