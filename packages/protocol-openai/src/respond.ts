import type { ServerResponse } from 'node:http';
import type { TaskView } from '@a2a-gateway/engine';
import type { EventStream, RequestContext } from '@a2a-gateway/gateway-core';
import type { Progress } from '@a2a-gateway/handler';
import { errorBody, failureOf, interrupted } from './errors.ts';
import { followReply, type Reply, wholeReply } from './follow-reply.ts';

function headOf({ id, agentId }: TaskView, object: string): object {
  return { id: `chatcmpl-${id}`, object, created: Math.floor(Date.now() / 1000), model: agentId };
}

/** A task can span several replies. Its last reports all of its tokens, so that their sum is right. */
function usageOf({ status, usage }: TaskView): object {
  const { inputTokens = 0, outputTokens = 0 } = status === 'completed' ? usage : {};
  return { prompt_tokens: inputTokens, completion_tokens: outputTokens, total_tokens: inputTokens + outputTokens };
}

/** Never `tool_calls`, which a client would try to run. */
function describeProgress(progress: Progress): string {
  const { detail = '' } = progress;
  if (progress.kind !== 'tool') return detail && `${detail}\n`;
  return `${progress.tool} ${progress.status}${detail && `: ${detail}`}\n`;
}

export async function completionOf(reply: Reply, response: ServerResponse): Promise<object> {
  const { subscription } = reply;
  if (response.closed) subscription.close();
  response.once('close', () => subscription.close());
  const task = await subscription.settled();
  const failure = failureOf(task);
  if (failure) throw failure;
  const message = { role: 'assistant', content: wholeReply(reply, task), refusal: null };
  const choices = [{ index: 0, message, logprobs: null, finish_reason: 'stop' }];
  return { ...headOf(task, 'chat.completion'), choices, usage: usageOf(task) };
}

export function streamCompletion(reply: Reply, context: RequestContext, includeUsage: boolean): void {
  const { subscription } = reply;
  const head = headOf(subscription.snapshot, 'chat.completion.chunk');
  const chunk = (delta: object, finish_reason: 'stop' | null = null): string =>
    JSON.stringify({ ...head, choices: [{ index: 0, delta, finish_reason }] });
  // The SDKs take any clean end for success. So whatever ends the stream, it ends in an error unless the reply is whole.
  let last: string | undefined;
  const lastEvent = (): { data: string } => ({
    data: last ?? JSON.stringify(errorBody(interrupted(subscription.snapshot.id))),
  });

  let stream: EventStream;
  try {
    stream = context.openStream({ endsAt: context.principal?.expiresAt, lastEvent });
  } catch (error) {
    subscription.close();
    throw error;
  }
  stream.send(chunk({ role: 'assistant', content: '' }));
  followReply(reply, {
    text: (content) => stream.send(chunk({ content })),
    progress: (progress) => stream.send(chunk({ reasoning_content: describeProgress(progress) })),
    end(task) {
      stream.send(chunk({}, 'stop'));
      if (includeUsage) stream.send(JSON.stringify({ ...head, choices: [], usage: usageOf(task) }));
      last = '[DONE]';
      stream.end();
    },
    fail(error) {
      last = JSON.stringify(errorBody(error));
      stream.end();
    },
  });
  stream.onClose(() => subscription.close());
}
