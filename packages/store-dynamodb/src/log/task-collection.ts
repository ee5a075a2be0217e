import type { AuditRecord, Collection, TaskRecord } from '@a2a-gateway/engine/store';
import { changes, compare, lacks } from '../dynamo/expression.ts';
import { isKey } from '../dynamo/items.ts';
import type { Table } from '../dynamo/table.ts';
import type { Rows } from '../records/rows.ts';
import type { Trail } from '../records/trail.ts';
import { choreAttributes, type Head, headId, readHead, requireKnownChores, taskItems, workAttributes } from './head.ts';
import type { Projector } from './projector.ts';

/** The rows of the tasks table. The head decides whether an id is a log's or a plain record's. */
export function createTaskCollection(
  gateway: Table,
  rows: Rows<TaskRecord>,
  projector: Projector,
  trail: Trail,
): Collection<TaskRecord> {
  async function deleteTask(partition: string, taskId: string, audit?: AuditRecord): Promise<void> {
    if (!isKey(taskId)) return;
    const ref = { partition, taskId };
    const items = taskItems(gateway, ref);
    const head = await readHead(gateway, ref);
    if (!head) {
      await projector.deletePlain(ref, audit);
      await items.delete(headId, lacks('seq'));
      return;
    }
    requireKnownChores(head);
    if (!head.last_id) return projector.settle(ref, head);
    // These outlive the task, and are about to lose their place on its head.
    if (head.chores?.some((chore) => chore === 'audit' || chore === 'usage')) await projector.settle(ref, head);
    // This one write ends the task for readers, writers and listings. The rest is a chore.
    const ended = changes({ last_id: null, position: null, ...workAttributes(null), ...choreAttributes(['delete']) });
    const outcome = await trail.around(partition, audit, () =>
      items.update(headId, ended, compare('last_id', '=', head.last_id)),
    );
    if (outcome.won) await projector.settle(ref, outcome.item as unknown as Head);
    else if ((await readHead(gateway, ref))?.log_id === head.log_id) await deleteTask(partition, taskId, audit);
  }

  return {
    get: (partition, id) => rows.get(partition, id),
    list: (partition, filter, page) => rows.list(partition, filter, page),
    count: (partition, filter, atMost) => rows.count(partition, filter, atMost),
    delete: deleteTask,

    async put(partition, record, audit) {
      const reserved = await taskItems(gateway, { partition, taskId: record.id }).put(headId, {}, lacks('seq'));
      return reserved.won && (await rows.put(partition, record, audit));
    },
  };
}
