import { isDeepStrictEqual } from 'node:util';
import type { TaskRef } from '../store/store.ts';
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

/** What to tell subscribers when the events between two states have been compacted away. */
export function updatesBetween(ref: TaskRef, before: TaskState, after: TaskState): TaskUpdate[] {
  const artifacts = after.artifacts.filter((artifact, index) => !isDeepStrictEqual(artifact, before.artifacts[index]));
  const statuses = statusUpdates(ref, before, after);
  return [
    ...statuses.slice(0, -1),
    ...textUpdates(before, after),
    ...artifacts.map((artifact): TaskUpdate => ({ type: 'artifact', artifact })),
    ...statuses.slice(-1),
  ];
}
