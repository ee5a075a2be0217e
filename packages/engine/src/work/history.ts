import { type HistoryMessage, textOf } from '@a2a-gateway/handler';

/** The latest messages that fit both bounds, starting with one from the user. */
export function trimHistory(
  history: readonly HistoryMessage[],
  bounds: { messages: number; length: number },
): HistoryMessage[] {
  let start = history.length;
  let length = 0;
  for (const message of history.toReversed()) {
    length += textOf(message.parts).length;
    if (history.length - start >= bounds.messages || length > bounds.length) break;
    start--;
  }
  while (start > 0 && history[start]?.role === 'agent') start++;
  return history.slice(start);
}
