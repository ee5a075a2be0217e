import type { Approval, Paged, Task } from '@a2a-gateway/cli/api';
import { hasStatus } from '../../api/http.ts';
import type { PartitionApi } from '../../api/partition-api.ts';
import { type Outcome, outcomeOf } from './outcome.tsx';

export interface Entry {
  approval: Approval;
  outcome?: Outcome;
}

export interface InboxView {
  entries: Entry[];
  /** Pending approvals that are not among the entries. */
  more: number;
}

export function keyOf({ taskId, id }: Approval): string {
  return `${taskId} ${id}`;
}

/** The approvals on screen. Updates only append and mark: an entry leaves when the person clears it. */
export class Inbox {
  readonly #entries = new Map<string, Entry>();
  #pages = 1;

  showMore(): void {
    this.#pages += 1;
  }

  clearSettled(): void {
    for (const [key, { outcome }] of this.#entries) if (outcome) this.#entries.delete(key);
  }

  async refresh(api: PartitionApi): Promise<InboxView> {
    const pending: Approval[] = [];
    let page: Paged & { approvals: Approval[] } = { approvals: [], nextCursor: '', total: 0 };
    let total = 0;
    for (let count = 0; count < this.#pages && page.nextCursor !== null; count += 1) {
      page = await api.call('GET approvals', { query: { limit: 100, cursor: page.nextCursor } });
      pending.push(...page.approvals);
      total = Math.max(total, page.total);
    }

    const listed = new Set(pending.map(keyOf));
    // Past the last page that was read, an approval may well be waiting still.
    const horizon = page.nextCursor === null ? '' : (pending.at(-1)?.requestedAt ?? '');
    const gone = this.#waiting().filter(
      ({ approval }) => !listed.has(keyOf(approval)) && approval.requestedAt > horizon,
    );
    await Promise.all(gone.map((entry) => this.#settle(api, entry)));
    this.#add(pending);
    return {
      entries: [...this.#entries.values()],
      more: page.nextCursor === null ? 0 : total - this.#waiting().length,
    };
  }

  /** For a link to one task. */
  async refreshTask(api: PartitionApi, taskId: string): Promise<InboxView & { task: Task }> {
    const task = await api.call('GET tasks/{id}', { id: taskId });
    for (const entry of this.#waiting()) entry.outcome = outcomeOf(task, entry.approval.id);
    this.#add(task.approval ? [task.approval] : []);
    return { entries: [...this.#entries.values()], more: 0, task };
  }

  #waiting(): Entry[] {
    return [...this.#entries.values()].filter(({ outcome }) => !outcome);
  }

  #add(pending: Approval[]): void {
    for (const approval of pending.toSorted((a, b) => a.expiresAt.localeCompare(b.expiresAt))) {
      if (!this.#entries.has(keyOf(approval))) this.#entries.set(keyOf(approval), { approval });
    }
  }

  async #settle(api: PartitionApi, entry: Entry): Promise<void> {
    try {
      entry.outcome = outcomeOf(await api.call('GET tasks/{id}', { id: entry.approval.taskId }), entry.approval.id);
    } catch (error) {
      if (!hasStatus(error, 404)) throw error;
      entry.outcome = { outcome: 'withdrawn', by: null, reason: 'The task no longer exists.' };
    }
  }
}
