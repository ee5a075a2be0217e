import type { Access } from '../access.ts';
import type { LiveTask } from '../live/live-task.ts';
import { isFinal } from '../log/task-state.ts';
import { briefOf, type TaskBrief } from '../log/task-summary.ts';
import { type TaskView, toView } from '../log/task-view.ts';
import { Feed, hasMovedOn, isSameChange, markOf, type Sighting, sightingOf } from './feed.ts';
import { maySee, maySeeView, redact } from './task-access.ts';

/** `pause` is there only for an approval. */
export type StatusListener = (task: TaskBrief & Pick<TaskView, 'pause'>) => void;

/** Tells of status changes, from the tasks' summaries. It holds no task in memory. */
export class StatusFeed extends Feed {
  readonly #listener: StatusListener;

  constructor(access: Access, listener: StatusListener) {
    super(access);
    this.#listener = listener;
  }

  sight(sighting: Sighting): boolean {
    const { id, outline } = sighting;
    if (!this.isNews(sighting) || !hasMovedOn(this.shown.get(id), sighting)) return false;
    if (!outline || (outline.isCut && outline.view.pause?.kind === 'approval')) return true;
    if (maySeeView(this.access, outline.view)) this.#show(outline.view);
    return false;
  }

  consider(task: LiveTask): void {
    const [sighting, state] = [sightingOf(task), task.stored];
    if (!sighting || !state || !this.isNews(sighting) || !maySee(this.access, state)) return;
    const mark = this.shown.get(sighting.id);
    const last = mark ? state.changes.findLastIndex((change) => isSameChange(mark, change)) : -1;
    // A summary can be ahead of the copy in memory.
    if (mark && last < 0 && mark.at >= state.current.at) return;
    for (const current of last < 0 ? [state.current] : state.changes.slice(last + 1))
      this.#show(toView(task.ref, { ...state, current }));
  }

  #show(task: TaskView): void {
    if (isFinal(task.status)) this.finish(task.id);
    else this.shown.set(task.id, markOf(task));
    const visible = redact(this.access, task);
    this.#listener({ ...briefOf(visible), pause: visible.pause?.kind === 'approval' ? visible.pause : undefined });
  }
}
