import { type AgentEvent, HandlerError, type Pause } from '@a2a-gateway/handler';
import type { ServerSentEvent } from '@a2a-gateway/handler/http';
import { z } from 'zod';
import type { LangGraphConfig } from './config.ts';
import { activityOf, answerTextOf, messageSchema, messageSeparator } from './graph-message.ts';
import { type Interrupts, interruptsSchema } from './interrupts.ts';
import type { ToolReview } from './tool-review.ts';

/** A place in a run's stream. */
export interface RunCheckpoint {
  runId: string;
  /** The last event that is in the answer. Absent at the start of a run. */
  eventId?: string;
  /** The message that the answer ends with. Absent while the answer is empty. */
  messageId?: string;
  /** Set once the run has ended in an interrupt. */
  pause?: Pause;
  /** Set if that interrupt asks for a review of tool calls. */
  review?: ToolReview;
}

const tupleSchema = z.tuple([messageSchema, z.object({ langgraph_node: z.string().optional() })]);
const updateSchema = z.object({ __interrupt__: interruptsSchema });
const errorSchema = z.object({ error: z.string().optional(), message: z.string().optional() });
const endSchema = z.object({ status: z.string() });

/** Translates one run's stream, and remembers how far it got and how the run ended. */
export class RunReader {
  readonly #config: LangGraphConfig;
  readonly #answerNodes: string[];
  checkpoint: RunCheckpoint;
  /** Where to rejoin in this process. -1 replays the run from its start. */
  lastEventId: string;
  /** Whether the server sent any of the run's log, as opposed to only its end. */
  sawLog = false;
  interrupts: Interrupts | undefined;
  error: HandlerError | undefined;
  status: string | undefined;

  constructor(config: LangGraphConfig, checkpoint: RunCheckpoint) {
    this.#config = config;
    this.#answerNodes = (config.langgraph_answer_nodes ?? '').split(',').flatMap((node) => node.trim() || []);
    this.checkpoint = checkpoint;
    this.lastEventId = checkpoint.eventId ?? '-1';
  }

  *read({ event, id, data }: ServerSentEvent): Generator<AgentEvent<RunCheckpoint>> {
    this.lastEventId = id ?? this.lastEventId;
    this.sawLog ||= event !== 'end';
    if (event === 'messages') {
      yield* this.#readMessage(data);
    } else if (event === 'updates' && data.includes('"__interrupt__"')) {
      const found = parse(data, updateSchema)?.__interrupt__;
      if (found) this.interrupts = [...(this.interrupts ?? []), ...found];
    } else if (event === 'error') {
      this.error = this.#toError(data);
    } else if (event === 'end') {
      this.status = parse(data, endSchema)?.status;
    }
  }

  *#readMessage(data: string): Generator<AgentEvent<RunCheckpoint>> {
    const tuple = parse(data, tupleSchema);
    if (!tuple) return;
    const [message, { langgraph_node: node = '' }] = tuple;
    const text = this.#answerNodes.length === 0 || this.#answerNodes.includes(node) ? answerTextOf(message) : '';
    const events: AgentEvent[] = [...activityOf(message)];
    let { messageId } = this.checkpoint;
    if (text) {
      const continues = messageId === undefined || messageId === (message.id ?? '');
      events.unshift({ type: 'text', text: continues ? text : messageSeparator + text });
      messageId = message.id ?? '';
    }
    if (events.length === 0) return;
    yield* events;
    this.checkpoint = { runId: this.checkpoint.runId, eventId: this.lastEventId, messageId };
    // An interrupt is not in the checkpoint, so a takeover must start before it and read it again.
    if (!this.interrupts) yield { type: 'checkpoint', checkpoint: this.checkpoint };
  }

  #toError(data: string): HandlerError {
    const { error, message = 'no reason was given' } = parse(data, errorSchema) ?? {};
    if (error === 'UnknownInterruptError') {
      return new HandlerError(
        'The graph no longer waits for this reply: a later task in the conversation replaced it.',
      );
    }
    const key = this.#config.langgraph_api_key;
    return new HandlerError(`The graph failed: ${(key ? message.replaceAll(key, '[key]') : message).slice(0, 300)}`);
  }
}

function parse<T>(data: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.safeParse(JSON.parse(data)).data;
  } catch {
    throw new HandlerError('LangGraph sent an event that is not JSON.');
  }
}
