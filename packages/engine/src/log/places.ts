import type { TaskState } from './task-state.ts';

/**
 * Notes where a new message falls in the conversation. A message that starts a turn is placed again when it does,
 * because text may follow it meanwhile.
 */
export function placeMessages(before: TaskState, after: TaskState): TaskState {
  const { messages, places, run, earlierText } = after;
  if (messages === before.messages && run.origin === before.run.origin) return after;
  const answerOffset = earlierText.length + run.text.length;
  if (messages !== before.messages)
    return { ...after, places: [...places, { answerOffset, answers: before.current.pause }] };
  const index = messages.lastIndexOf(run.origin);
  return { ...after, places: places.with(index, { ...places[index], answerOffset }) };
}
