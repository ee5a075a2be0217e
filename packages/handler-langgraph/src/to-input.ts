import { createHash } from 'node:crypto';
import { type Part, type Turn, textOf, withTextFiles } from '@a2a-gateway/handler';

/** Marks the messages that this handler put in a thread. */
export const messageIdPrefix = 'a2a-';

/** LangGraph accepts only UUIDs as thread ids. */
export function threadIdOf(conversationKey: string): string {
  const hex = createHash('sha256').update(conversationKey).digest('hex');
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
}

/** The thread already holds the history, so a turn adds only its own message. */
export function toInput({ id, parts, systemPrompt }: Turn<unknown>): { messages: object[] } {
  const user = { id: messageIdPrefix + id, role: 'user', content: toContent(parts) };
  // The messages reducer replaces by id, so the thread keeps one system message.
  return { messages: systemPrompt ? [{ id: 'system-prompt', role: 'system', content: systemPrompt }, user] : [user] };
}

export function toContent(message: readonly Part[]): string | object[] {
  const parts = withTextFiles(message);
  if (parts.every((part) => part.type !== 'file')) return textOf(parts);
  return parts.map((part) =>
    part.type === 'file'
      ? { type: 'image_url', image_url: { url: part.url ?? `data:${part.mediaType};base64,${part.base64}` } }
      : { type: 'text', text: textOf([part]) },
  );
}
