import { HandlerError, type Turn } from '@a2a-gateway/handler';
import type { Backend, BackendEvents, BackendRequest, BackendResponse, HttpClient } from '@a2a-gateway/handler/http';
import { z } from 'zod';
import type { LangGraphConfig } from './config.ts';
import { messageSchema } from './graph-message.ts';
import { interruptsSchema } from './interrupts.ts';
import { threadIdOf } from './to-input.ts';

const runSchema = z.object({
  run_id: z.string(),
  status: z.string(),
  metadata: z.object({ a2a_turn: z.string().optional(), a2a_continues: z.string().optional() }).nullish(),
});
const stateSchema = z.object({
  values: z.object({ messages: z.array(messageSchema) }).catch({ messages: [] }),
  tasks: z.array(z.object({ interrupts: interruptsSchema.default([]) })),
  metadata: z.object({ run_id: z.string().optional() }).nullish(),
});
export type ThreadState = z.output<typeof stateSchema>;

function backendOf(config: LangGraphConfig): Backend {
  return {
    name: 'LangGraph',
    url: config.langgraph_api_url,
    urlSetting: 'langgraph_api_url',
    key: config.langgraph_api_key,
    keySetting: 'langgraph_api_key',
    keyHeader: 'x-api-key',
  };
}

async function parse<T>(response: BackendResponse, schema: z.ZodType<T>): Promise<T> {
  if (!response.ok) throw await response.error();
  const parsed = schema.safeParse(await response.json());
  if (parsed.success) return parsed.data;
  throw new HandlerError('The server did not answer as LangGraph does. Check langgraph_api_url.', {
    code: 'unreachable',
  });
}

function unknownAssistant(config: LangGraphConfig): HandlerError {
  return new HandlerError(
    `LangGraph has no assistant "${config.langgraph_assistant_id}". Check langgraph_assistant_id and langgraph_api_url.`,
  );
}

/** Throws unless the server accepts the key and has the assistant. */
export async function checkAssistant(http: HttpClient, config: LangGraphConfig): Promise<void> {
  const id = config.langgraph_assistant_id;
  const request = z.guid().safeParse(id).success
    ? { path: `/assistants/${id}` }
    : { path: '/assistants/search', body: { graph_id: id, limit: 1 } };
  const response = await http.send(backendOf(config), request);
  if (response.status === 404) {
    await response.discard();
    throw unknownAssistant(config);
  }
  const assistant = z.object({ assistant_id: z.string() });
  const found = await parse(response, z.union([assistant, z.array(assistant)]));
  if ([found].flat().length === 0) throw unknownAssistant(config);
}

/** The calls on one conversation's thread. */
export class ThreadClient {
  readonly #http: HttpClient;
  readonly #turn: Turn<LangGraphConfig>;

  constructor(http: HttpClient, turn: Turn<LangGraphConfig>) {
    this.#http = http;
    this.#turn = turn;
  }

  /** Starts a run in the background. `continues` is the run whose interrupt it answers. */
  async startRun(fields: object, continues?: string): Promise<string> {
    const response = await this.#send('/runs', {
      startsRun: continues === undefined,
      body: {
        ...fields,
        assistant_id: this.#turn.config.langgraph_assistant_id,
        metadata: { a2a_turn: this.#turn.id, a2a_continues: continues },
        stream_mode: ['messages-tuple', 'updates'],
        stream_resumable: true,
        if_not_exists: 'create',
        multitask_strategy: 'enqueue',
      },
    });
    if (response.status !== 404 && response.status !== 429) return (await parse(response, runSchema)).run_id;
    await response.discard();
    if (response.status === 404) throw unknownAssistant(this.#turn.config);
    throw new HandlerError('LangGraph is limiting requests (HTTP 429).', { code: continues ? 'failed' : 'busy' });
  }

  /** Finds the run that answered this run's interrupt, for when a crash lost its id. */
  async findContinuation(runId: string): Promise<string | undefined> {
    return (await this.#runs()).find(({ metadata }) => metadata?.a2a_continues === runId)?.run_id;
  }

  /** Finds the run that this turn started, likewise. */
  async findFirstRun(): Promise<string | undefined> {
    return (await this.#runs()).find(({ metadata }) => metadata?.a2a_turn === this.#turn.id && !metadata.a2a_continues)
      ?.run_id;
  }

  async join(runId: string, lastEventId: string): Promise<BackendEvents> {
    const silenceMs = this.#turn.config.langgraph_timeout * 1000;
    const response = await this.#send(`/runs/${encodeURIComponent(runId)}/stream`, {
      headers: { 'last-event-id': lastEventId },
      timeoutMs: Math.max(silenceMs, 30_000),
    });
    if (response.ok) return response.events({ silenceMs, silenceSetting: 'langgraph_timeout' });
    if (response.status !== 404) throw await response.error();
    await response.discard();
    throw new HandlerError('LangGraph no longer has this run. Send the message again.');
  }

  async statusOf(runId: string): Promise<string> {
    return (await parse(await this.#send(`/runs/${encodeURIComponent(runId)}`), runSchema)).status;
  }

  async state(): Promise<ThreadState> {
    return parse(await this.#send('/state'), stateSchema);
  }

  async cancel(runId: string): Promise<void> {
    const response = await this.#send(`/runs/${encodeURIComponent(runId)}/cancel`, { method: 'POST' });
    if (!response.ok && response.status !== 404 && response.status !== 409) throw await response.error();
    await response.discard();
  }

  async #runs(): Promise<z.output<typeof runSchema>[]> {
    const response = await this.#send('/runs?limit=1000');
    if (response.status !== 404) return parse(response, z.array(runSchema));
    await response.discard();
    return [];
  }

  #send(path: string, request: BackendRequest = {}): Promise<BackendResponse> {
    const { config, conversationKey, signal, traceparent, delegation } = this.#turn;
    const threadPath = `/threads/${threadIdOf(conversationKey)}${path}`;
    return this.#http.send(backendOf(config), { ...request, path: threadPath, signal, traceparent, delegation });
  }
}
