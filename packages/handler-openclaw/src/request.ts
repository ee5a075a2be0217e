import { type FilePart, HandlerError, type Turn, textOf } from '@a2a-gateway/handler';
import type { BackendRequest } from '@a2a-gateway/handler/http';
import { agentIdOf, type OpenClawConfig } from './config.ts';

/** OpenClaw's default `allowedMimes` for images and files. */
export const mediaTypes = [
  'text/plain',
  'text/markdown',
  'text/html',
  'text/csv',
  'application/json',
  'application/pdf',
  'image/jpeg',
  'image/png',
  'image/gif',
  'image/webp',
  'image/heic',
  'image/heif',
];

/** Earlier turns are left out, because OpenClaw keeps them in the session. */
export function requestOf(turn: Turn<OpenClawConfig>, stream: boolean): BackendRequest {
  const { config } = turn;
  const agentId = agentIdOf(config);
  const session = `a2a:${turn.conversationKey}`;
  const headers: Record<string, string> = {};
  // The session key outranks `model`: one that names no agent runs as `main`, whichever agent was selected.
  if (agentId) headers['x-openclaw-session-key'] = `agent:${agentId}:${session}`;
  const inHeader = agentId && config.openclaw_agent_selector === 'header';
  if (inHeader) headers['x-openclaw-agent-id'] = agentId;
  return {
    path: '/v1/responses',
    headers,
    startsRun: true,
    body: {
      model: agentId && !inHeader ? `openclaw/${agentId}` : 'openclaw',
      // With no id to put in a key, OpenClaw builds one from this.
      user: agentId ? undefined : session,
      instructions: turn.systemPrompt,
      input: [{ type: 'message', role: 'user', content: contentOf(turn) }],
      stream,
    },
    traceparent: turn.traceparent,
    delegation: turn.delegation,
    timeoutMs: config.openclaw_timeout * 1000,
  };
}

function contentOf({ parts }: Turn<OpenClawConfig>): object[] {
  const text = textOf(parts);
  const attachments = parts.filter((part) => part.type === 'file').map(attachmentOf);
  if (text.trim()) return [{ type: 'input_text', text: withoutCommand(text) }, ...attachments];
  if (attachments.length > 0) return attachments;
  throw new HandlerError('The message is empty. Send some text or a file.', { code: 'rejected' });
}

/** Even over HTTP, OpenClaw takes a leading `/name` as a command to use the skill of that name. */
function withoutCommand(text: string): string {
  return text.trimStart().startsWith('/') ? `Message:\n${text}` : text;
}

function attachmentOf({ mediaType, filename, base64, url }: FilePart): object {
  const source =
    url === undefined ? { type: 'base64', media_type: mediaType.toLowerCase(), data: base64 } : { type: 'url', url };
  if (/^image\//i.test(mediaType)) return { type: 'input_image', source };
  // Only an inline file may carry a name: OpenClaw refuses unknown fields.
  return { type: 'input_file', source: url === undefined ? { ...source, filename } : source };
}
