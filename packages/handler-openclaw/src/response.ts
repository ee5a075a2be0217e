import { HandlerError, type Turn } from '@a2a-gateway/handler';
import type { BackendResponse } from '@a2a-gateway/handler/http';
import { z } from 'zod';
import type { OpenClawConfig } from './config.ts';

const maxDetailLength = 300;

const responseSchema = z.object({
  id: z.string(),
  status: z.string(),
  output: z.array(z.object({ content: z.array(z.object({ text: z.string().optional() })).optional() })),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).nullish(),
  error: z.object({ message: z.string() }).nullish(),
  incomplete_details: z.object({ reason: z.string() }).nullish(),
});

/** The state of a run: the body of a plain reply, and part of a stream's first and last events. */
export type RunResponse = z.output<typeof responseSchema>;

export function parseResponse(value: unknown): RunResponse {
  const { data } = responseSchema.safeParse(value);
  if (!data) throw unreadable();
  return data;
}

export function unreadable(): HandlerError {
  return new HandlerError("The reply is not in OpenClaw's format. Check openclaw_api_url.");
}

export function answerOf({ output }: RunResponse): string {
  return output.flatMap((item) => item.content ?? []).reduce((answer, part) => answer + (part.text ?? ''), '');
}

/** Throws unless the run produced its whole answer. */
export function assertCompleted(response: RunResponse, { openclaw_api_key: key }: OpenClawConfig): void {
  if (response.status === 'completed') return;
  const reason = response.error?.message ?? response.incomplete_details?.reason ?? response.status;
  const detail = (key ? reason.replaceAll(key, '[key]') : reason).slice(0, maxDetailLength);
  throw new HandlerError(
    response.status === 'incomplete'
      ? `OpenClaw's answer was cut short (${detail}). Ask it to continue, or raise the model's maxTokens.`
      : `OpenClaw's run failed (${detail}).`,
  );
}

/** Explains an HTTP error, adding the fix where OpenClaw's own message has none. */
export async function refusalOf(response: BackendResponse, parts: Turn<unknown>['parts'] = []): Promise<HandlerError> {
  const error = await response.error();
  if (response.status === 404) return endpointDisabled(error);
  if (error.message.includes('Multiple agents are configured')) return agentRequired();
  if (error.message.includes('(Unknown agent')) return new HandlerError(`${error.message} Check openclaw_agent_id.`);
  const badFile = response.status === 413 || error.message.includes('(invalid request)');
  if (!badFile || !parts.some((part) => part.type === 'file')) return error;
  return new HandlerError(
    'OpenClaw refused an attachment. By default it takes images of up to 10 MB and other files of up to 5 MB, ' +
      'in a request of up to 20 MB. A file given by URL must be public, and OpenClaw must be allowed to fetch it.',
    { code: 'rejected', cause: error },
  );
}

export function agentRequired(): HandlerError {
  return new HandlerError('OpenClaw has several agents. Set openclaw_agent_id to one of them.');
}

export function endpointDisabled(cause: unknown): HandlerError {
  return new HandlerError(
    "OpenClaw's Responses API was not found. Set gateway.http.endpoints.responses.enabled to true in openclaw.json, " +
      'and check that openclaw_api_url is right and does not end in /v1.',
    { code: 'unreachable', cause },
  );
}
