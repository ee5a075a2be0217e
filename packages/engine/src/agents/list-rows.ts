import { DaemonError } from '../daemon-error.ts';
import { bytesPerCharacter, lengthAsJson, type Memory, smallTaskLength } from '../memory.ts';
import type { AgentRecord, Filter } from '../store/records.ts';
import type { Store } from '../store/store.ts';

const maxListed = 1_000;
/** A row can have 256 KiB of settings. */
const pageSize = 40;

/** The partition's newest stored agents. They can be 256 MB in all, so they are counted as they are read. */
export async function listAgentRows(
  { store, memory }: { store: Store; memory: Memory },
  partition: string,
  filter: Filter<AgentRecord>,
): Promise<AgentRecord[]> {
  using holds = new DisposableStack();
  const rows: AgentRecord[] = [];
  for (let offset = 0; offset < maxListed && rows.length === offset; offset += pageSize) {
    const page = await store.agents.list(partition, filter, { offset, limit: pageSize });
    rows.push(...page);
    const length = lengthAsJson(page);
    if (length <= smallTaskLength) continue;
    const hold = memory.tryHold(partition, length * bytesPerCharacter);
    if (!hold)
      throw new DaemonError(
        'overloaded',
        "There is no memory free to list this partition's agents. Try again shortly.",
      );
    holds.defer(() => hold.release());
  }
  return rows;
}
