import type { Part } from '@a2a-gateway/handler';
import type { Part as RemotePart } from '@a2a-js/sdk';

export function toRemotePart(part: Part): RemotePart {
  const blank = { metadata: undefined, filename: '', mediaType: '' };
  if (part.type === 'text') return { ...blank, content: { $case: 'text', value: part.text } };
  if (part.type === 'data') return { ...blank, content: { $case: 'data', value: part.data } };
  const file = { ...blank, filename: part.filename ?? '', mediaType: part.mediaType };
  return part.url === undefined
    ? { ...file, content: { $case: 'raw', value: Buffer.from(part.base64, 'base64') } }
    : { ...file, content: { $case: 'url', value: part.url } };
}

/**
 * The caller's parts. A gateway would take "approve" for the answer to an approval that waits in the context, with our
 * token and past our rules on who may approve. It never takes a part that is marked as context for one.
 */
export function relayedParts(parts: readonly Part[]): RemotePart[] {
  return parts.map((part) => ({
    ...toRemotePart(part),
    metadata: readsAsDecision(part) ? { is_user_input: false } : undefined,
  }));
}

function readsAsDecision(part: Part): boolean {
  if (part.type === 'data') return Object.hasOwn(Object(part.data), 'approval');
  return part.type === 'text' && /^(approve|deny|yes|no)\b\s*\S*$/i.test(part.text.trim());
}

export function fromRemoteParts(parts: readonly RemotePart[] = []): Part[] {
  return parts.flatMap(({ content, filename, mediaType }): Part | [] => {
    if (!content) return [];
    if (content.$case === 'data') return { type: 'data', data: content.value ?? null };
    if (content.$case === 'text' && !filename) return { type: 'text', text: content.value };
    const fallback = content.$case === 'text' ? 'text/plain' : 'application/octet-stream';
    const file = { type: 'file', mediaType: mediaType || fallback, filename: filename || undefined } as const;
    if (content.$case === 'url') return { ...file, url: content.value };
    return { ...file, base64: Buffer.from(content.value).toString('base64') };
  });
}

/** Joins with nothing between, because a streamed text is stored as one part for each token. */
export function plainText(parts: readonly Part[]): string {
  return parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
}
