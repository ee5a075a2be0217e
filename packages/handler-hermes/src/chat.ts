import { type AgentEvent, HandlerError, type Turn } from '@a2a-gateway/handler';
import { AnswerText } from './answer-text.ts';
import type { HermesConfig } from './config.ts';
import { type Fields, fieldsOf, parseFields, stringOf, usageOf } from './fields.ts';
import type { HermesApi } from './hermes-api.ts';
import { note } from './notices.ts';
import { toChatRequest } from './to-request.ts';

/** Streams a chat completion. It has no id to come back to, and Hermes interrupts it when the stream closes. */
export async function* chat(api: HermesApi, turn: Turn<HermesConfig>): AsyncGenerator<AgentEvent> {
  const answer = new AnswerText();
  for await (const batch of await api.startChat(toChatRequest(turn), turn.conversationKey, turn.signal)) {
    for (const frame of batch) {
      const chunk = parseFields(frame.data);
      const choice = fieldsOf(fieldsOf(chunk.choices)[0]);
      answer.add(stringOf(fieldsOf(choice.delta).content) ?? '');
      if (!choice.finish_reason && frame.event !== 'hermes.tool.progress') continue;

      const text = answer.flush();
      if (text) yield text;
      if (choice.finish_reason) return yield* conclude(api, choice.finish_reason, chunk);
      yield toolProgressOf(chunk);
    }
    const text = answer.flush();
    if (text) yield text;
  }
  throw new HandlerError('Hermes closed the chat before its answer was complete. Send the message again.');
}

function toolProgressOf({ tool, status, label }: Fields): AgentEvent {
  return {
    type: 'progress',
    progress: {
      kind: 'tool',
      tool: stringOf(tool) ?? 'tool',
      status: status === 'running' ? 'started' : 'completed',
      detail: stringOf(label),
    },
  };
}

function* conclude(api: HermesApi, finishReason: unknown, chunk: Fields): Generator<AgentEvent> {
  const { prompt_tokens, completion_tokens } = fieldsOf(chunk.usage);
  const usage = usageOf(prompt_tokens, completion_tokens);
  if (usage) yield { type: 'usage', usage };
  if (finishReason === 'error') throw api.failure(chunk.error);
  if (finishReason === 'length') yield note("The answer was cut short at the model's output limit.");
}
