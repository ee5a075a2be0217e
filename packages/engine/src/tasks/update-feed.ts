import type { Access } from '../access.ts';
import type { LiveTask } from '../live/live-task.ts';
import { isFinished, type TaskState } from '../log/task-state.ts';
import { replayOf, type TaskUpdate, type TaskView } from '../log/task-view.ts';
import { Feed, hasMovedOn, type Mark, markOf, type Sighting, sightingOf } from './feed.ts';
import type { Subscription } from './subscription.ts';
import { maySee, maySeeView } from './task-access.ts';

export type FeedListener = (taskId: string, update: TaskUpdate) => void;

/** How much of a task had been shown when the feed let go of it. */
interface Shown extends Mark {
  changes: number;
  answerLength: number;
}

/** No stream is open to its backend, so nothing happens to it before its next status change. */
function isResting({ current, run }: TaskState): boolean {
  return current.pause !== undefined && run.phase !== 'started';
}

/** What a task has done since it was resting. The feed kept none of its output, so it restates what may have changed. */
function updatesSince(shown: Shown, task: TaskView, state: TaskState): TaskUpdate[] {
  const statuses = task.changes.slice(shown.changes).map((change): TaskUpdate => {
    const { pause: _pause, reason: _reason, by: _by, ...rest } = task;
    return { type: 'status', task: { ...rest, ...change } };
  });
  const { answer } = task;
  const mayHaveRun = statuses.length > 1 || state.run.phase === 'started' || answer.length !== shown.answerLength;
  if (!mayHaveRun && !isFinished(state)) return statuses;
  const output = replayOf(task).filter(({ type }) => type === 'artifact');
  if (shown.answerLength > 0) output.unshift({ type: 'replace', answer });
  else if (answer) output.unshift({ type: 'text', text: answer });
  return statuses.toSpliced(task.status === 'working' ? statuses.length : -1, 0, ...output);
}

/** Tells of every update. A task joins with its answer so far, and is held in memory only while it is not resting. */
export class UpdateFeed extends Feed<Shown> {
  readonly #subscribe: (task: LiveTask) => Subscription;
  readonly #listener: FeedListener;
  readonly #following = new Map<string, Subscription>();

  constructor(access: Access, subscribe: (task: LiveTask) => Subscription, listener: FeedListener) {
    super(access);
    this.#subscribe = subscribe;
    this.#listener = listener;
  }

  override wants(taskId: string): boolean {
    return super.wants(taskId) && !this.#following.has(taskId);
  }

  override close(): void {
    super.close();
    for (const subscription of this.#following.values()) subscription.close();
  }

  sight(sighting: Sighting): boolean {
    const { id, outline } = sighting;
    if (!this.isNews(sighting) || !hasMovedOn(this.shown.get(id), sighting)) return false;
    return !outline || maySeeView(this.access, outline.view);
  }

  consider(task: LiveTask): void {
    const [sighting, state] = [sightingOf(task), task.stored];
    if (!sighting || !state) return;
    const { id } = sighting;
    const hasNewChanges = state.changes.length > (this.shown.get(id)?.changes ?? 0);
    if (hasNewChanges && this.isNews(sighting) && maySee(this.access, state)) this.#follow(task, state);

    const subscription = this.#following.get(id);
    if (!subscription || !isResting(state)) return;
    const { changes, answer } = subscription.current();
    this.#following.delete(id);
    this.shown.set(id, { ...markOf(state.current), changes: changes.length, answerLength: answer.length });
    subscription.end();
  }

  #follow(task: LiveTask, state: TaskState): void {
    const { taskId } = task.ref;
    const subscription = this.#subscribe(task);
    const { snapshot } = subscription;
    const shown = this.shown.get(taskId);
    const show = (update: TaskUpdate): void => this.#listener(taskId, update);
    this.#following.set(taskId, subscription);
    for (const update of shown ? updatesSince(shown, snapshot, state) : replayOf(snapshot)) show(update);
    subscription.listen(show, () => {
      if (this.#following.delete(taskId)) this.finish(taskId);
    });
  }
}
