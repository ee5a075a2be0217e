import type { AgentEvent } from '@a2a-gateway/handler';
import { z } from 'zod';

/** A LangChain message or a chunk of one, as far as the gateway reads it. */
export const messageSchema = z.object({
  type: z.string(),
  id: z.string().nullish(),
  name: z.string().nullish(),
  status: z.string().nullish(),
  content: z.union([z.string(), z.array(z.unknown())]).catch(''),
  tool_calls: z.array(z.object({ name: z.string().nullish() })).nullish(),
  usage_metadata: z
    .object({ input_tokens: z.int().min(0), output_tokens: z.int().min(0) })
    .nullish()
    .catch(null),
});
export type GraphMessage = z.output<typeof messageSchema>;

const textBlockSchema = z.union([
  z.string(),
  z.object({ type: z.literal('text'), text: z.string() }).transform(({ text }) => text),
]);

/** Separates the messages of one answer. */
export const messageSeparator = '\n\n';

/** What the model said. Reasoning blocks, tool results and other speakers give nothing. */
export function answerTextOf({ type, content }: GraphMessage): string {
  // Python names a chunk after its class.
  if (type !== 'ai' && type !== 'AIMessageChunk') return '';
  if (typeof content === 'string') return content;
  return content.map((block) => textBlockSchema.safeParse(block).data ?? '').join('');
}

/** Tool activity and token counts. Arguments and results stay out, as they may hold anything. */
export function* activityOf(message: GraphMessage): Generator<AgentEvent> {
  for (const { name } of message.tool_calls ?? []) {
    if (name) yield { type: 'progress', progress: { kind: 'tool', tool: name, status: 'started' } };
  }
  if (message.type === 'tool') {
    const status = message.status === 'error' ? 'failed' : 'completed';
    yield { type: 'progress', progress: { kind: 'tool', tool: message.name ?? 'tool', status } };
  }
  if (message.usage_metadata) {
    const { input_tokens: inputTokens, output_tokens: outputTokens } = message.usage_metadata;
    yield { type: 'usage', usage: { inputTokens, outputTokens } };
  }
}
