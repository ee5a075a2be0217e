/** The collections, the tasks that have a log and have not ended, and those with work due now or later. */
export type IdList = 'agents' | 'settings' | 'keys' | 'tasks' | 'messages' | 'openTasks' | 'dueTasks';

/** Reaches all that a partition has. Without it, a store's tenants cannot be exported, imported or deleted. */
export interface PartitionStore {
  /**
   * One page, which may be empty. `next` is the cursor of the following one. A row that comes or goes meanwhile hides
   * no other, and only `dueTasks` may lag.
   */
  ids(partition: string, list: IdList, cursor?: string): Promise<{ ids: string[]; next?: string }>;
  /**
   * Deletes a few seconds' worth of all that these partitions have, the audit trail and usage included. It is called
   * again with the cursor that it gives, until it gives none. Nobody else writes to them meanwhile.
   */
  purge(partitions: readonly string[], cursor?: string): Promise<string | undefined>;
}
