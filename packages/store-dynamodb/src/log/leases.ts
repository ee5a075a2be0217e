import type { TaskLogStore, TaskRef } from '@a2a-gateway/engine/store';
import { changes, compare, exists } from '../dynamo/expression.ts';
import { inParallel } from '../dynamo/requests.ts';
import { queues } from '../dynamo/schema.ts';
import type { Table } from '../dynamo/table.ts';
import { headId, refOf, taskItems } from './head.ts';
import type { Projector } from './projector.ts';

type Leases = Pick<TaskLogStore, 'claimDue' | 'renew' | 'dropWork' | 'countPendingApprovals'>;

/** A condition cannot name DynamoDB's clock, so leases run on the replicas'. */
export function createLeases(gateway: Table, projector: Projector): Leases {
  /** The index may lag, so it only suggests tasks. The conditional write decides. */
  async function candidates(limit: number): Promise<TaskRef[]> {
    const refs: TaskRef[] = [];
    for await (const item of gateway.queue(queues.due, compare('due_at', '<=', Date.now()), { expected: limit }))
      if (refs.push(refOf(item)) >= limit) break;
    return refs.slice(0, limit);
  }

  return {
    async claimDue({ owner, leaseMs, limit, only }) {
      if (!only) await projector.repair();
      const claimed = await inParallel(only ? [only] : await candidates(limit), async (ref) => {
        const now = Date.now();
        const lease = changes({ owner, due_at: now + leaseMs });
        return (await taskItems(gateway, ref).update(headId, lease, compare('due_at', '<=', now))).won ? [ref] : [];
      });
      return claimed.flat();
    },

    async renew({ owner, leaseMs, tasks }) {
      await inParallel(tasks, (ref) =>
        taskItems(gateway, ref).update(headId, changes({ owner, due_at: Date.now() + leaseMs }), exists('owner')),
      );
    },

    // Work is part of a task's head, so there is none without a task.
    async dropWork() {},

    async countPendingApprovals() {
      let count = 0;
      // An approval lapses, so its task always has work.
      for await (const item of gateway.queue(queues.due)) if (item.awaiting_approval) count++;
      return count;
    },
  };
}
