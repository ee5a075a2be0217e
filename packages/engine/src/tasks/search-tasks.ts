import type { Access } from '../access.ts';
import { previewOf } from '../log/task-summary.ts';
import type { TaskView } from '../log/task-view.ts';
import type { TaskPosition, TaskQuery } from '../store/store.ts';
import type { Desk } from './desk.ts';
import { readPage } from './read-page.ts';

const batchSize = 100;
/** No store has an index on text, so one request looks at this many tasks and says where it stopped. */
const maxSearched = 1_000;

/** The tasks whose id, caller or preview holds the text, in any case. `stoppedAt` is set if there are more to look at. */
export async function searchTasks(
  desk: Desk,
  access: Access,
  query: TaskQuery,
  { search, after, limit }: { search: string; after?: TaskPosition; limit: number },
): Promise<{ found: TaskPosition[]; stoppedAt?: TaskPosition }> {
  const wanted = search.toLowerCase();
  const matches = (task: TaskView): boolean =>
    [task.id, task.caller, previewOf(task)].some((text) => text.toLowerCase().includes(wanted));
  const listed = await desk.store.log.list(access.partition, query, { after, limit: maxSearched + 1 });
  const end = Math.min(listed.length, maxSearched);
  const found: TaskPosition[] = [];
  let searched = 0;
  while (searched < end && found.length < limit) {
    const batch = listed.slice(searched, Math.min(searched + batchSize, end));
    const { views, reached } = await readPage(desk, access, batch, 'brief', false);
    const ids = new Set(views.filter(matches).map(({ id }) => id));
    found.push(...batch.filter(({ id }) => ids.has(id)));
    searched += reached;
    // These tasks had to be read from their logs, and were large.
    if (reached < batch.length) break;
  }
  return { found, stoppedAt: searched < listed.length ? listed[searched - 1] : undefined };
}
