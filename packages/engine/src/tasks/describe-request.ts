import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import type { FilePart, Part } from '@a2a-gateway/handler';
import type { CheckedRequest } from './send-request.ts';

/** A file's text is shown whatever media type its sender gave it, since a model may read it all the same. */
function describeFile(file: FilePart): string {
  const label = `file ${file.filename ?? 'without a name'}, ${file.mediaType}`;
  if (file.url !== undefined) return `[${label}, ${file.url}, content not shown]`;
  const bytes = Buffer.from(file.base64, 'base64');
  if (isUtf8(bytes) || /^\s*text\//i.test(file.mediaType)) return `[${label}]\n${bytes.toString()}\n[end of file]`;
  return `[${label}, SHA-256 ${hash('sha256', bytes)}, content not shown]`;
}

function describePart(part: Part): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'data') return JSON.stringify(part.data, null, 2);
  return describeFile(part);
}

/** Everything that the caller is sending to the backend, since any of it could carry the instruction. */
export function describeRequest({
  message,
  systemPrompt,
  history = [],
}: Pick<CheckedRequest, 'message' | 'systemPrompt' | 'history'>): string {
  const { metadata = {}, extensions = [], referenceTaskIds = [] } = message.extras ?? {};
  const extras = Object.entries({ metadata, extensions, 'referenced tasks': referenceTaskIds })
    .filter(([, value]) => Object.keys(value).length > 0)
    .map(([name, value]) => `[${name}] ${JSON.stringify(value)}`);
  const describe = (parts: readonly Part[]): string => parts.map(describePart).join('\n');
  const preamble = [
    ...(systemPrompt === undefined ? [] : [`[system prompt] ${systemPrompt}`]),
    ...history.map(({ role, parts }) => `[earlier, ${role}] ${describe(parts)}`),
  ];
  return [...preamble, describe(message.parts), ...extras].join('\n');
}

/** A request as rules see it: its data parts, and as text all else that it says. */
export function forRules(request: Pick<CheckedRequest, 'message' | 'systemPrompt' | 'history'>): {
  parts: Part[];
  text(): string;
} {
  const { parts } = request.message;
  return {
    parts,
    text: () => describeRequest({ ...request, message: { parts: parts.filter(({ type }) => type !== 'data') } }),
  };
}
