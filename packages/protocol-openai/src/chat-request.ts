import { type HistoryMessage, type Part, textOf } from '@a2a-gateway/handler';
import { z } from 'zod';
import { contentSchema } from './content.ts';
import { invalid } from './errors.ts';

/** A chat completion request, in the engine's terms. */
export interface ChatRequest {
  model: string;
  stream: boolean;
  includeUsage: boolean;
  /** The system and developer messages. */
  instructions: string | undefined;
  /** The user's and the assistant's messages before the last. */
  history: HistoryMessage[];
  /** The last message. */
  parts: Part[];
}

const messageSchema = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool', 'function']),
  content: contentSchema,
});

/** Sampling settings and `tools` are ignored, as chat apps always send them. A promise that we cannot keep is refused. */
const requestSchema = z.object({
  model: z.string().min(1),
  messages: z.array(messageSchema).min(1),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  n: z.literal(1, 'An agent gives one answer. Leave it out').nullish(),
  response_format: z
    .object({ type: z.literal('text', 'An agent cannot be held to a format. Ask for it in the message') })
    .nullish(),
  tool_choice: z.enum(['auto', 'none'], "An agent runs its own tools, never the client's. Leave it out").nullish(),
});

/** Clients send every earlier file again, and each was stored with the task that it came in. */
function withoutFile(part: Part): Part {
  return part.type === 'file' ? { type: 'text', text: `[file: ${part.filename ?? part.mediaType}]` } : part;
}

export function readChatRequest(body: unknown): ChatRequest {
  const { data, error } = requestSchema.safeParse(body);
  if (!data) {
    const [issue] = error.issues;
    const param = z.core.toDotPath(issue?.path ?? []) || undefined;
    throw invalid(param, `${param ?? 'The body'}: ${issue?.message}.`);
  }
  const last = data.messages.findLast(({ role }) => role !== 'system' && role !== 'developer');
  if (last?.role !== 'user') throw invalid('messages', 'The last message must be from the user.');
  if (last.content.length === 0) throw invalid('messages', 'The last message is empty.');

  const instructions: Part[] = [];
  const history: HistoryMessage[] = [];
  for (const message of data.messages) {
    const { role, content } = message;
    if (message === last || content.length === 0) continue;
    if (role === 'system' || role === 'developer') instructions.push({ type: 'text', text: textOf(content) });
    if (role === 'user' || role === 'assistant')
      history.push({ role: role === 'user' ? 'user' : 'agent', parts: content.map(withoutFile) });
  }
  return {
    model: data.model,
    stream: data.stream ?? false,
    includeUsage: data.stream_options?.include_usage ?? false,
    instructions: textOf(instructions) || undefined,
    history,
    parts: last.content,
  };
}
