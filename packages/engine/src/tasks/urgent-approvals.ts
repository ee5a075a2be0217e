import type { Access } from '../access.ts';
import { maxCounted } from '../limits.ts';
import type { TaskPosition, TaskQuery } from '../store/store.ts';
import type { Desk } from './desk.ts';
import { readPage } from './read-page.ts';

const batchSize = 100;

/** As in every listing, a position is a time and an id. Here the time is the approval's deadline. */
function compare(a: TaskPosition, b: TaskPosition): number {
  return a.updatedAt.getTime() - b.updatedAt.getTime() || Number(a.id > b.id) - Number(a.id < b.id);
}

/**
 * The tasks that wait for approval, the earliest deadline first. No store has an index on deadlines, so each is read
 * once and remembered until its task changes. After that, a page costs one listing of ids.
 */
export async function byDeadline(
  desk: Desk,
  access: Access,
  query: TaskQuery,
  { after, limit }: { after?: TaskPosition; limit: number },
): Promise<TaskPosition[]> {
  const { store, deadlines } = desk;
  const keyOf = (id: string, at: number): string => JSON.stringify([access.partition, id, at]);
  const waiting = await store.log.list(access.partition, query, { limit: maxCounted });
  const placed: TaskPosition[] = [];
  const unknown = waiting.filter(({ id, updatedAt }) => {
    const deadline = deadlines.get(keyOf(id, updatedAt.getTime()));
    if (deadline !== undefined) placed.push({ id, updatedAt: new Date(deadline) });
    return deadline === undefined;
  });
  while (unknown.length > 0) {
    const { views, reached } = await readPage(desk, access, unknown.slice(0, batchSize), 'summary', true);
    unknown.splice(0, reached);
    for (const { id, at, pause } of views) {
      if (pause?.kind !== 'approval') continue;
      deadlines.set(keyOf(id, at), pause.expiresAt);
      placed.push({ id, updatedAt: new Date(pause.expiresAt) });
    }
  }
  const ahead = after ? placed.filter((position) => compare(position, after) > 0) : placed;
  return ahead.sort(compare).slice(0, limit);
}
