import type { Access } from '../access.ts';
import { storedStatus } from '../log/projection.ts';
import { LaterReleaseError } from '../log/read-entry.ts';
import { isFinished, type TaskState } from '../log/task-state.ts';
import { mapFew } from '../map-few.ts';
import type { TaskPosition } from '../store/store.ts';
import { interrupt } from '../work/fail-task.ts';
import { deletedReason } from '../work/find-agent.ts';
import { change, type Desk } from './desk.ts';

const pageSize = 200;
const openStatuses = [storedStatus['input-required'], storedStatus.submitted, storedStatus.working];

/** A queued turn that carries the reply to a pause belongs to a run that has started. */
function isUnstarted(state: TaskState): boolean {
  return !isFinished(state) && state.run.phase === 'queued' && state.lastReply === undefined;
}

/** Fails the tasks that wait to start on an agent that was just deleted. Any that this misses fails when it would start. */
export async function endUnstarted(desk: Desk, { partition, principal }: Access, agentId: string): Promise<void> {
  const deletedAt = Date.now();
  const detail = { reason: deletedReason(agentId), by: principal.subject };
  const end = async ({ id: taskId }: TaskPosition): Promise<void> => {
    try {
      using hold = await desk.tasks.open({ partition, taskId }, { urgent: true });
      // The id may be another agent's by now, or the built-in one's.
      if (!hold.task.stored || (hold.task.stored.changes[0]?.at ?? 0) > deletedAt) return;
      await change(desk, hold.task, (state) => (isUnstarted(state) ? [interrupt(state, 'failed', detail)] : []));
    } catch (error) {
      if (!(error instanceof LaterReleaseError))
        desk.logger.warn({ partition, taskId, err: error }, "Could not end a deleted agent's task");
    }
  };
  for (const status of openStatuses) {
    let after: TaskPosition | undefined;
    do {
      const page = await desk.store.log.list(partition, { agentIds: [agentId], status }, { after, limit: pageSize });
      await mapFew(page, end);
      after = page[pageSize - 1];
    } while (after);
  }
}
