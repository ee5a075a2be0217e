import { isDeepStrictEqual } from 'node:util';
import type { TaskRef } from '../store/store.ts';
import { artifactsOf } from './artifacts.ts';
import { applyEvent } from './fold.ts';
import type { TaskEvent } from './task-event.ts';
import { answerOf, type TaskState } from './task-state.ts';
import { type TaskUpdate, toView } from './task-view.ts';

export function textUpdates(before: TaskState, after: TaskState): TaskUpdate[] {
  const [shown, answer] = [answerOf(before), answerOf(after)];
  if (!answer.startsWith(shown)) return [{ type: 'replace', answer }];
  return answer.length > shown.length ? [{ type: 'text', text: answer.slice(shown.length) }] : [];
}

function statusUpdates(ref: TaskRef, before: TaskState, after: TaskState): TaskUpdate[] {
  return after.changes
    .slice(before.changes.length)
    .map((current) => ({ type: 'status', task: toView(ref, { ...after, current }) }));
}

/** What to tell subscribers of one event. */
export function updatesOf(ref: TaskRef, event: TaskEvent, before: TaskState, after: TaskState): TaskUpdate[] {
  switch (event.type) {
    case 'text':
    case 'artifact':
      return [event];
    case 'progress':
      return [{ type: 'progress', progress: event.progress }];
    case 'replace-text':
      return textUpdates(before, after);
    default:
      return statusUpdates(ref, before, after);
  }
}

/** What to tell subscribers of an entry's events, of which they have seen the first `shown`. */
export function updatesThrough(
  ref: TaskRef,
  state: TaskState,
  events: readonly TaskEvent[],
  shown: number,
): TaskUpdate[] {
  return events.flatMap((event, index) => {
    const before = state;
    state = applyEvent(before, event);
    return index < shown ? [] : updatesOf(ref, event, before, state);
  });
}

/** What to tell subscribers when the events between two states were compacted away, or lost in a failover. */
export function updatesBetween(ref: TaskRef, before: TaskState, after: TaskState): TaskUpdate[] {
  const seen = artifactsOf(before.artifacts);
  const artifacts = artifactsOf(after.artifacts).filter((artifact, index) => !isDeepStrictEqual(artifact, seen[index]));
  const statuses = statusUpdates(ref, before, after);
  const hasDiverged =
    after.current.status !== before.current.status || after.current.pause?.id !== before.current.pause?.id;
  if (statuses.length === 0 && hasDiverged) statuses.push({ type: 'status', task: toView(ref, after) });
  return [
    ...statuses.slice(0, -1),
    ...textUpdates(before, after),
    ...artifacts.map((artifact): TaskUpdate => ({ type: 'artifact', artifact })),
    ...statuses.slice(-1),
  ];
}
