import { repeat } from '../repeat.ts';
import type { Desk } from '../tasks/desk.ts';

/** Ends the subscriptions of tenants that leave service, and has their workers look again. */
export function watchTenants({ gate, workers, readers, timing, logger }: Desk): { close(): Promise<void> } {
  async function look(): Promise<void> {
    const partitions = new Set([...workers.refs().map(({ partition }) => partition), ...readers.partitions()]);
    const closed = new Set<string>();
    // In turn, so that a replica with many tenants does not read them all at once.
    for (const partition of partitions) {
      const { status } = await gate.standing(partition);
      if (status !== 'active') closed.add(partition);
    }
    if (closed.size === 0) return;
    workers.review(closed);
    readers.endFor((access) => closed.has(access.partition) && gate.lastRefusal(access) !== undefined);
  }
  return { close: repeat(timing.tenantCheckMs, look, logger) };
}
