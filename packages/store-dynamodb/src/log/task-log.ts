import type { Commit, TaskLogStore, TaskRecord } from '@a2a-gateway/engine/store';
import { newWriteId } from '../dynamo/chunks.ts';
import { unavailable } from '../dynamo/errors.ts';
import { changes, compare, type Item, lacks } from '../dynamo/expression.ts';
import { isKey } from '../dynamo/items.ts';
import { inParallel } from '../dynamo/requests.ts';
import { partitionKey } from '../dynamo/schema.ts';
import type { Table } from '../dynamo/table.ts';
import { Lanes } from '../ledger/lanes.ts';
import { logVersion, type Rows } from '../records/rows.ts';
import {
  deleteEntries,
  measureEntries,
  type NumberedCommit,
  readEntries,
  rewriteEntries,
  stageEntry,
  unstageEntry,
} from './entries.ts';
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

function nextHead({ seq, body, record, message, compacts, audit, usage }: Commit, previous: Head | undefined): Head {
  const id = newWriteId();
  const due: Partial<Record<Chore, unknown>> = { record, message, compact: compacts, audit, usage };
  const chores = (Object.keys(due) as Chore[]).filter((chore) => due[chore]);
  const isSized = !previous || previous.bytes_seq === previous.seq;
  return {
    ...{ seq, log_id: previous?.log_id ?? id, last_id: id },
    ...(chores.length > 0 && { chores }),
    ...(isSized && { bytes: (previous?.bytes ?? 0) + Buffer.byteLength(body), bytes_seq: seq }),
    ...((record || previous?.summary_seq === seq - 1) && { summary_seq: seq }),
  };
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
): Pick<TaskLogStore, 'append' | 'read' | 'rewrite' | 'size' | 'summaries' | 'heads'> {
  const lanes = new Lanes();

  async function readHeads(partition: string, taskIds: readonly string[]): Promise<Item[]> {
    const wanted = taskIds.filter(isKey).map((taskId) => ({ scope: taskScope(taskId), id: headId }));
    return (await gateway.getMany(partition, wanted)).filter((head) => head.last_id);
  }

  /** A row that SilvaEngine wrote has no head to reserve its id. */
  async function isPlainRecord({ partition, taskId, seq }: Commit): Promise<boolean> {
    const row = seq === 1 ? await tasks.item(partition, taskId) : undefined;
    return row !== undefined && row[logVersion] === undefined;
  }

  async function commitEntry(commit: NumberedCommit, previous: Head | undefined, head: Head): Promise<boolean> {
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
      using turn = lanes.take(commit);
      const numbered = { ...commit, usage: turn?.usage };
      const won = await commitEntry(numbered, previous, head);
      try {
        if (won) await projector.settle(commit, head, numbered);
        turn?.conclude();
      } catch (error) {
        // The entry stands, and the rest will catch up. But nobody may learn of an answer that history lacks.
        if (commit.message) throw error;
      }
      return won;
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

    async rewrite(ref, change) {
      const [items, head] = [taskItems(gateway, ref), await readHead(gateway, ref)];
      if (!head?.last_id) return;
      await rewriteEntries(items, head, change);
      // A task that was deleted meanwhile must not keep the new revisions.
      const now = await readHead(gateway, ref);
      if (!now?.last_id || now.log_id !== head.log_id) await deleteEntries(items, head.log_id, 1, head.seq + 2);
    },

    async size(ref) {
      const head = await readHead(gateway, ref);
      if (!head?.last_id) return 0;
      return head.bytes_seq === head.seq ? Number(head.bytes) : measureEntries(taskItems(gateway, ref), head);
    },

    async summaries(partition, taskIds) {
      // A row is written after its head, so it is current only once the head's chores are done.
      const current = (await readHeads(partition, taskIds)).filter(
        (head) => head.summary_seq === head.seq && !head.chores,
      );
      const rows = await tasks.items(
        partition,
        current.map((head) => String(head.task_id)),
      );
      const found = await inParallel(rows, async (row) => {
        const record = typeof row.summary === 'string' && (await tasks.load(partition, row));
        return record ? [{ record, summary: String(row.summary) }] : [];
      });
      return found.flat();
    },

    async heads(partition, taskIds) {
      return new Map((await readHeads(partition, taskIds)).map((head) => [String(head.task_id), Number(head.seq)]));
    },
  };
}
