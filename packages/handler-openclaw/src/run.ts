import { type AgentEvent, HandlerError, type Turn } from '@a2a-gateway/handler';
import type { BackendEvents, BackendResponse, HttpClient } from '@a2a-gateway/handler/http';
import type { RunApprovals } from './approvals/run-approvals.ts';
import { backendOf, type OpenClawConfig } from './config.ts';
import { requestOf } from './request.ts';
import { answerOf, assertCompleted, parseResponse, type RunResponse, refusalOf, unreadable } from './response.ts';

/** Names the run that an approval belongs to. */
export interface OpenClawCheckpoint {
  responseId: string;
}

export type OpenClawEvent = AgentEvent<OpenClawCheckpoint>;

/** Runs one turn. OpenClaw stops the run, and denies its open approvals, when the connection closes. */
export async function* run(
  http: HttpClient,
  turn: Turn<OpenClawConfig>,
  approvals: RunApprovals | undefined,
  warning: string | undefined,
): AsyncGenerator<OpenClawEvent> {
  const { config } = turn;
  const hangUp = new AbortController();
  const signal = AbortSignal.any([turn.signal, hangUp.signal]);
  // Only a stream names its run at the start, and without that an approval cannot be told from another run's.
  const stream = turn.mode === 'task' || approvals !== undefined;
  try {
    const response = await http.send(backendOf(config), { ...requestOf(turn, stream), signal }).catch((error) => {
      throw error?.cause?.code === 'UND_ERR_HEADERS_TIMEOUT' ? timedOut(config) : error;
    });
    if (!response.ok) throw await refusalOf(response, turn.parts);
    // Not sooner, because a task that has had an event can no longer wait for OpenClaw to come back.
    if (warning) yield { type: 'progress', progress: { kind: 'note', detail: warning } };
    const result = yield* stream ? readStream(response, turn, approvals) : readWhole(response);
    const { input_tokens: inputTokens = 0, output_tokens: outputTokens = 0 } = result.usage ?? {};
    if (inputTokens + outputTokens > 0) yield { type: 'usage', usage: { inputTokens, outputTokens } };
    assertCompleted(result, config);
  } finally {
    hangUp.abort();
  }
}

async function* readWhole(response: BackendResponse): AsyncGenerator<OpenClawEvent, RunResponse> {
  const result = parseResponse(await response.json());
  const text = answerOf(result);
  if (text) yield { type: 'text', text };
  return result;
}

async function* readStream(
  response: BackendResponse,
  { config, mode }: Turn<OpenClawConfig>,
  approvals: RunApprovals | undefined,
): AsyncGenerator<OpenClawEvent, RunResponse> {
  const stream = response.events({ silenceMs: config.openclaw_timeout * 1000, silenceSetting: 'openclaw_timeout' });
  let result: RunResponse | undefined;
  // Read to its end, so that the connection can serve another run.
  for await (const batch of approvals ? approvals.interrupt(stream) : stream) {
    for (const { event, data } of batch) {
      if (event === 'response.output_text.delta') {
        const { delta } = parseEvent(data);
        if (typeof delta !== 'string') throw unreadable();
        if (delta) yield { type: 'text', text: delta };
      } else if (event === 'response.created') {
        const responseId = parseResponse(parseEvent(data).response).id;
        approvals?.follow(responseId);
        yield { type: 'checkpoint', checkpoint: { responseId } };
      } else if (event === 'response.completed' || event === 'response.incomplete' || event === 'response.failed') {
        result = parseResponse(parseEvent(data).response);
        approvals?.finish();
      }
    }
    if (approvals && mode === 'chat') await approvals.denyAll();
    else if (approvals) yield* pauseEvents(approvals, stream);
  }
  if (!result) throw new HandlerError('OpenClaw closed the stream before the run ended. Send the message again.');
  return result;
}

function pauseEvents(approvals: RunApprovals, stream: BackendEvents): OpenClawEvent[] {
  const wasPaused = approvals.paused;
  const events = approvals.takeEvents();
  if (approvals.paused) stream.suspendTimeout();
  else if (wasPaused) stream.resumeTimeout();
  return events;
}

function timedOut({ openclaw_timeout: seconds }: OpenClawConfig): HandlerError {
  return new HandlerError(`OpenClaw sent nothing for ${seconds} s. If it needs longer, raise openclaw_timeout.`);
}

function parseEvent(data: string): { delta?: unknown; response?: unknown } {
  try {
    return JSON.parse(data) ?? {};
  } catch {
    // No cause: the parser's message quotes the answer.
    throw unreadable();
  }
}
