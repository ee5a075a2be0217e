import type { Collection, TaskRecord } from '@a2a-gateway/engine/store';
import { changes, compare, lacks } from '../dynamo/expression.ts';
import { isKey } from '../dynamo/items.ts';
import type { Table } from '../dynamo/table.ts';
import type { Rows } from '../records/rows.ts';
import { choreAttributes, type Head, headId, readHead, requireKnownChores, taskItems, workAttributes } from './head.ts';
import type { Projector } from './projector.ts';

/** The rows of the tasks table. The head decides whether an id is a log's or a plain record's. */
export function createTaskCollection(
  gateway: Table,
  rows: Rows<TaskRecord>,
  projector: Projector,
): Collection<TaskRecord> {
  return {
    get: (partition, id) => rows.get(partition, id),
    list: (partition, filter, page) => rows.list(partition, filter, page),
    count: (partition, filter, atMost) => rows.count(partition, filter, atMost),

    async put(partition, record) {
      const reserved = await taskItems(gateway, { partition, taskId: record.id }).put(headId, {}, lacks('seq'));
      return reserved.won && (await rows.put(partition, record));
    },

    async delete(partition, taskId) {
      if (!isKey(taskId)) return;
      const ref = { partition, taskId };
      const items = taskItems(gateway, ref);
      const head = await readHead(gateway, ref);
      if (!head) {
        await projector.deletePlain(ref);
        await items.delete(headId, lacks('seq'));
        return;
      }
      requireKnownChores(head);
      // This one write ends the task for readers, writers and listings. The rest is a chore.
      const ended = { last_id: null, position: null, ...workAttributes(null), ...choreAttributes(['delete']) };
      const outcome = await items.update(headId, changes(ended), compare('log_id', '=', head.log_id));
      if (outcome.won) await projector.settle(ref, outcome.item as unknown as Head);
    },
  };
}
