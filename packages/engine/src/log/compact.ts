import { applyEvent } from './fold.ts';
import type { TaskEvent } from './task-event.ts';
import type { TaskState } from './task-state.ts';

/** Restates the events that took a task from `state` to its end, with each turn's text in one piece. */
export function compact(state: TaskState, events: readonly TaskEvent[]): TaskEvent[] {
  const lastCheckpoint = events.findLast(({ type }) => type === 'checkpoint');
  const kept: TaskEvent[] = [];
  for (const event of events) {
    if (event.type === 'next-turn' || event.type === 'finished')
      kept.push({ type: 'replace-text', text: state.run.text });
    const superseded = event.type === 'checkpoint' && event !== lastCheckpoint;
    if (!superseded && event.type !== 'text' && event.type !== 'replace-text') kept.push(event);
    state = applyEvent(state, event);
  }
  return kept;
}
