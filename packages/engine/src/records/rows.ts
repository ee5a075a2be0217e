import { type Access, mayUseAgent } from '../access.ts';
import { maxCounted, type TaskLimits } from '../limits.ts';
import type { RowSource } from '../row-source.ts';
import { checkFilter } from '../storable.ts';
import type { Collection, Filter } from '../store/records.ts';
import type { Store } from '../store/store.ts';
import type { Tasks } from '../tasks/tasks.ts';

export interface RowParts {
  store: Store;
  limits: TaskLimits;
  tasks: Tasks;
}

/** Of a row's input, output or payload, as JSON. */
export const maxRecordLength = 1_000_000;

export function isInScope({ principal }: Access, agentId: string | null): boolean {
  return mayUseAgent(principal, agentId ?? '');
}

/** A store filters by one value at a time, so a principal who is limited to several agents gets a source for each. */
export function sourcesOf<T extends { id: string }>(
  { partition, principal }: Access,
  collection: Collection<T>,
  filter: Filter<T>,
  agentField: keyof T,
): RowSource<T>[] {
  checkFilter(filter);
  const sourceOf = (narrowed: Filter<T>): RowSource<T> => ({
    list: (page) => collection.list(partition, narrowed, page),
    count: () => collection.count(partition, narrowed, maxCounted),
  });
  if (!principal.agents) return [sourceOf(filter)];
  const named = Reflect.get(filter, agentField);
  return [...new Set(principal.agents)]
    .filter((id) => named === undefined || id === named)
    .map((id) => sourceOf({ ...filter, [agentField]: id }));
}
