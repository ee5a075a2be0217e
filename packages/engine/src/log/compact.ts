import { applyEvent } from './fold.ts';
import type { TaskEvent } from './task-event.ts';
import type { TaskState } from './task-state.ts';

/**
 * Restates the events that took a task from `state` to its end. Each turn's text is in one piece, but for a cut at each
 * message, which keeps the message's place in the conversation.
 */
export function compact(state: TaskState, events: readonly TaskEvent[]): TaskEvent[] {
  const lastCheckpoint = events.findLast(({ type }) => type === 'checkpoint');
  const kept: TaskEvent[] = [];
  let stated = state.run.text;
  for (const event of events) {
    const { text } = state.run;
    const next = applyEvent(state, event);
    const endsTurn = event.type === 'next-turn' || event.type === 'finished';
    if (endsTurn || (next.messages !== state.messages && text !== stated)) {
      const continues = stated !== '' && text.startsWith(stated);
      kept.push(continues ? { type: 'text', text: text.slice(stated.length) } : { type: 'replace-text', text });
      stated = next.run.text;
    }
    const superseded = event.type === 'checkpoint' && event !== lastCheckpoint && event.child === undefined;
    if (!superseded && event.type !== 'text' && event.type !== 'replace-text') kept.push(event);
    state = next;
  }
  return kept;
}
