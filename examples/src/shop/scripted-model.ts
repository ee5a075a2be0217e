import type { LanguageModel } from 'ai';
import { MockLanguageModelV4, simulateReadableStream } from 'ai/test';

type Prompt = Parameters<MockLanguageModelV4['doStream']>[0]['prompt'];

const usage = {
  inputTokens: { total: 10, noCache: 10, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 5, text: 5, reasoning: 0 },
};

function say(delta: string) {
  return [
    { type: 'text-start', id: 'answer' },
    { type: 'text-delta', id: 'answer', delta },
    { type: 'text-end', id: 'answer' },
    { type: 'finish', finishReason: { unified: 'stop', raw: undefined }, usage },
  ] as const;
}

function respond(prompt: Prompt) {
  const last = prompt.at(-1);
  if (last?.role === 'tool') {
    const outputs = last.content.flatMap((part) => (part.type === 'tool-result' ? [part.output] : []));
    return say(outputs.map((output) => ('value' in output ? output.value : 'A refund was declined.')).join(' '));
  }
  const text = last?.role === 'user' ? last.content.map((part) => (part.type === 'text' ? part.text : '')).join() : '';
  const calls = (text.match(/\d+/g) ?? []).map(
    (order, index) =>
      ({ type: 'tool-call', toolCallId: `call-${index}`, toolName: 'refund', input: `{"order":${order}}` }) as const,
  );
  if (calls.length === 0) return say('Which order is it about?');
  return [...calls, { type: 'finish', finishReason: { unified: 'tool-calls', raw: undefined }, usage } as const];
}

/** Calls `refund` for each number in a message, and then repeats the results. Any provider's model can replace it. */
export const model: LanguageModel = new MockLanguageModelV4({
  doStream: async ({ prompt }) => ({ stream: simulateReadableStream({ chunks: [...respond(prompt)] }) }),
});
