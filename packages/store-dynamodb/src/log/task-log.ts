import type { Commit, TaskLogStore, TaskRecord } from '@a2a-gateway/engine/store';
import { newWriteId } from '../dynamo/chunks.ts';
import { unavailable } from '../dynamo/errors.ts';
import { changes, compare, type Item, lacks } from '../dynamo/expression.ts';
import { isKey } from '../dynamo/items.ts';
import { partitionKey } from '../dynamo/schema.ts';
import type { Table } from '../dynamo/table.ts';
import { logVersion, type Rows } from '../records/rows.ts';
import { readEntries, stageEntry, unstageEntry } from './entries.ts';
import {
  type Chore,
  choreAttributes,
  type Head,
  headId,
  listingAttributes,
  readHead,
  taskItems,
  taskScope,
  workAttributes,
} from './head.ts';
import type { Projector } from './projector.ts';

function nextHead({ seq, record, message, compacts }: Commit, previous: Head | undefined): Head {
  const id = newWriteId();
  const due: Partial<Record<Chore, unknown>> = { record, message, compact: compacts };
  const chores = (Object.keys(due) as Chore[]).filter((chore) => due[chore]);
  return { seq, log_id: previous?.log_id ?? id, last_id: id, ...(chores.length > 0 && { chores }) };
}

function headAttributes({ partition, taskId, record, work }: Commit, head: Head): Item {
  return {
    ...head,
    tenant: partition,
    task_id: taskId,
    ...choreAttributes(head.chores ?? []),
    ...(record && listingAttributes(partition, record)),
    ...(work !== undefined && workAttributes(work)),
  };
}

export function createTaskLog(
  gateway: Table,
  tasks: Rows<TaskRecord>,
  projector: Projector,
): Pick<TaskLogStore, 'append' | 'read' | 'heads'> {
  /** A row that SilvaEngine wrote has no head to reserve its id. */
  async function isPlainRecord({ partition, taskId, seq }: Commit): Promise<boolean> {
    const row = seq === 1 ? await tasks.item(partition, taskId) : undefined;
    return row !== undefined && row[logVersion] === undefined;
  }

  async function commitEntry(commit: Commit, previous: Head | undefined, head: Head): Promise<boolean> {
    const items = taskItems(gateway, commit);
    await stageEntry(items, head, commit.compacts ? previous?.log_id : previous?.last_id, commit);
    const isNext = previous ? compare('last_id', '=', previous.last_id) : lacks(partitionKey);
    const outcome = await items.update(headId, changes(headAttributes(commit, head)), isNext);
    if (outcome.won) return true;
    if (outcome.retried) {
      const current = await readHead(gateway, commit);
      if (current?.last_id === head.last_id) return true;
      if (current && current.seq > head.seq) throw unavailable('The answer to a write was lost');
    }
    await unstageEntry(items, head);
    return false;
  }

  return {
    async append(commit) {
      const [found, isTaken] = await Promise.all([readHead(gateway, commit), isPlainRecord(commit)]);
      const previous = found?.last_id ? found : undefined;
      if (isTaken || (previous?.seq ?? 0) !== commit.seq - 1) return false;
      // A head has room for one commit's chores.
      if (found) await projector.settle(commit, found);
      const head = nextHead(commit, previous);
      if (!(await commitEntry(commit, previous, head))) return false;
      await projector.settle(commit, head, commit).catch((error: unknown) => {
        // The entry stands, and the rest will catch up. But nobody may learn of an answer that history lacks.
        if (commit.message) throw error;
      });
      return true;
    },

    async read(ref, afterSeq) {
      for (let failedAt: string | undefined; ; ) {
        const head = await readHead(gateway, ref);
        if (!head?.last_id || head.seq <= afterSeq) return [];
        if (head.last_id === failedAt) throw new Error("An entry of the task's log is missing from DynamoDB");
        // Whoever sees a task complete must find it in the conversation's history.
        if (head.chores?.includes('message')) await projector.settle(ref, head);
        const entries = await readEntries(taskItems(gateway, ref), head, afterSeq);
        if (entries) return entries;
        failedAt = head.last_id;
      }
    },

    async heads(partition, taskIds) {
      const heads = await gateway.getMany(
        partition,
        taskIds.filter(isKey).map((taskId) => ({ scope: taskScope(taskId), id: headId })),
      );
      return new Map(heads.filter((head) => head.last_id).map((head) => [String(head.task_id), Number(head.seq)]));
    },
  };
}
