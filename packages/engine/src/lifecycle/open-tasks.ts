import type { LiveTask } from '../live/live-task.ts';
import { storedStatus } from '../log/projection.ts';
import { mapFew } from '../map-few.ts';
import type { TaskPosition } from '../store/store.ts';
import type { Desk } from '../tasks/desk.ts';

const pageSize = 200;
const openStatuses = [storedStatus.submitted, storedStatus.working, storedStatus['input-required']];

/** Reads each task that is listed as open, a few at a time. One that changes meanwhile may be missed, or come twice. */
export async function eachOpenTask(
  { store, tasks }: Desk,
  partition: string,
  visit: (task: LiveTask) => void | Promise<void>,
): Promise<void> {
  for (const status of openStatuses) {
    let after: TaskPosition | undefined;
    do {
      const page = await store.log.list(partition, { status }, { after, limit: pageSize });
      await mapFew(page, async ({ id: taskId }) => {
        using hold = await tasks.open({ partition, taskId }, { urgent: true });
        if (hold.task.stored) await visit(hold.task);
      });
      after = page[pageSize - 1];
    } while (after);
  }
}
