import type { RunEvent } from './fake-run.ts';

const data = (payload: object): string => `data: ${JSON.stringify(payload)}\n\n`;

export const isFinal = ({ event }: RunEvent): boolean => /^run\.(completed|failed|cancelled)$/.test(event);

/** An event as `/v1/runs/{id}/events` sends it. */
export function runFrame(event: RunEvent): string {
  return isFinal(event) ? `${data(event)}: stream closed\n\n` : data(event);
}

export function chatChunk(delta: object, finishReason: string | null = null, fields: object = {}): string {
  const choices = [{ index: 0, delta, finish_reason: finishReason }];
  const created = Math.floor(Date.now() / 1000);
  return data({
    id: 'chatcmpl-fake',
    object: 'chat.completion.chunk',
    created,
    model: 'hermes-agent',
    choices,
    ...fields,
  });
}

/** An event as a streamed chat completion shows it, if it does. */
export function chatFrame(event: RunEvent): string | undefined {
  const usage = { prompt_tokens: 11, completion_tokens: 7, total_tokens: 18 };
  const tool = (fields: object): string =>
    `event: hermes.tool.progress\n${data({ tool: event.tool, toolCallId: 'call-fake', ...fields })}`;

  switch (event.event) {
    case 'message.delta':
      return chatChunk({ content: event.delta });
    case 'tool.started':
      return tool({ emoji: '💻', label: event.preview, status: 'running' });
    case 'tool.completed':
      return tool({ status: 'completed' });
    case 'run.completed':
      return `${chatChunk({}, 'stop', { usage })}data: [DONE]\n\n`;
    case 'run.failed': {
      const error = { message: event.error, type: 'agent_error' };
      const hermes = { completed: false, partial: false, failed: true, error: event.error, error_code: 'agent_error' };
      return `${chatChunk({}, 'error', { usage, error, hermes })}data: [DONE]\n\n`;
    }
    default:
      return undefined;
  }
}
