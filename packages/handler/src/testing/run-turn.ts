import { randomBytes, randomUUID } from 'node:crypto';
import type { AgentEvent } from '../agent-event.ts';
import type { AgentHandler } from '../agent-handler.ts';
import { HandlerError, type HandlerErrorCode } from '../handler-error.ts';
import type { Part } from '../part.ts';
import type { Pause, Reply } from '../pause.ts';
import type { Turn } from '../turn.ts';
import { checkNoSecret, messagesOf, parseConfig } from './check-config.ts';
import { checkEvent, throughJson } from './check-event.ts';
import { ContractError, within } from './contract-error.ts';
import type { HandlerSource, RunOptions, RunResult, ScriptedReply } from './run-types.ts';
import { Transcript } from './transcript.ts';

type Event = AgentEvent<unknown>;
type StreamEnd = 'returned' | 'paused' | 'unanswered' | 'canceled' | 'crashed';

const statesOfErrors: Partial<Record<HandlerErrorCode, RunResult['state']>> = {
  busy: 'submitted',
  canceled: 'canceled',
  rejected: 'rejected',
};

/**
 * Runs one task the way the gateway does, with no server or database. A failed task is a result;
 * only a broken contract throws, as a `ContractError`.
 *
 * @example
 * const { state, text } = await runTurn(handler, { config: { url }, message: 'Hello' });
 */
export async function runTurn(source: HandlerSource, options: RunOptions): Promise<RunResult> {
  const made: AgentHandler[] = [];
  const start = (): AgentHandler => {
    if (typeof source !== 'function') return source;
    const handler = source();
    made.push(handler);
    return handler;
  };
  try {
    const handler = start();
    return await new Run(handler, start, await parseConfig(handler, options.config ?? {}), options).finish();
  } finally {
    await Promise.all(made.map((handler) => handler.close?.()));
  }
}

class Run {
  readonly #transcript = new Transcript();
  readonly #startProcess: () => AgentHandler;
  readonly #options: RunOptions;
  readonly #replies: ScriptedReply[];
  #handler: AgentHandler;
  #turn: Omit<Turn<unknown>, 'signal'>;
  #cancelDue = false;
  #crashed = false;
  #started = false;

  constructor(handler: AgentHandler, startProcess: () => AgentHandler, config: unknown, options: RunOptions) {
    this.#handler = handler;
    this.#startProcess = startProcess;
    this.#options = options;
    this.#replies = [...(options.replies ?? [])];
    this.#turn = {
      id: randomUUID(),
      mode: options.mode ?? 'task',
      config,
      parts: toParts(options.message),
      history: options.history ?? [],
      systemPrompt: options.systemPrompt,
      conversationKey: options.conversationKey ?? randomBytes(32).toString('hex'),
    };
  }

  async finish(): Promise<RunResult> {
    try {
      return this.#result(await this.#drive());
    } catch (thrown) {
      if (thrown instanceof ContractError) throw thrown;
      checkNoSecret(this.#handler, this.#turn.config, 'an error', messagesOf(thrown));
      const error = thrown instanceof Error ? thrown : new Error(String(thrown));
      const state = (HandlerError.is(error) && statesOfErrors[error.code]) || 'failed';
      if (state === 'submitted' && this.#started) {
        throw new ContractError('busy promises that nothing was started, so throw it before the first event.');
      }
      // A failure such as a timeout can leave the backend running. It may also be down, so this cancel may throw.
      if (state === 'failed') await this.#cancelOnce().catch(() => {});
      return { ...this.#result(state), error };
    }
  }

  async #drive(): Promise<RunResult['state']> {
    const transcript = this.#transcript;
    let end = await this.#ask();
    while (end !== 'canceled') {
      const pause = transcript.openPause;
      if (!pause && end === 'returned') return 'completed';
      const reply = pause && end !== 'unanswered' ? this.#nextReply(pause) : undefined;
      if (pause && !reply) return 'input-required';

      if (end !== 'crashed') transcript.commitText();
      this.#handler = this.#startProcess();
      if (pause && reply && !this.#handler.answer) {
        this.#startTurn(pause, reply);
        end = await this.#ask();
        continue;
      }
      if (reply) await this.#answer(reply, this.#options.crashOnReply);
      end = await this.#resume(reply !== undefined);
    }
    return 'canceled';
  }

  #ask(): Promise<StreamEnd> {
    this.#started = false;
    return this.#follow((turn) => this.#handler.askModel(turn));
  }

  #resume(afterReply: boolean): Promise<StreamEnd> {
    const { checkpoint } = this.#transcript;
    const resume = this.#handler.resume?.bind(this.#handler);
    if (!resume && afterReply) {
      throw new ContractError('A pause ended the stream, so resume must follow answer. Add resume, or drop answer.');
    }
    if (!resume || checkpoint === undefined) throw new HandlerError('The run cannot be resumed after a takeover.');
    this.#transcript.resetText();
    return this.#follow((turn) => resume(turn, structuredClone(checkpoint)));
  }

  async #follow(open: (turn: Turn<unknown>) => AsyncIterable<Event>): Promise<StreamEnd> {
    const controller = new AbortController();
    const stream = open({ ...this.#turn, signal: controller.signal });
    if (!stream?.[Symbol.asyncIterator]) {
      throw new ContractError('askModel and resume must return an async iterable. Write them as `async *`.');
    }
    const iterator = stream[Symbol.asyncIterator]();
    let next: Promise<IteratorResult<Event>> | undefined;
    const readOn = (): Promise<IteratorResult<Event>> => {
      next ??= iterator.next();
      next.catch(() => {});
      return next;
    };
    const read = async (): Promise<StreamEnd> => {
      for (;;) {
        const step = await this.#timed('No event came and the stream did not end', readOn());
        next = undefined;
        if (step.done) return 'returned';
        const end = await this.#take(step.value, readOn);
        if (end) return end;
      }
    };
    const close = async (): Promise<void> => {
      await next?.catch(() => {});
      await iterator.return?.().catch(() => {});
    };

    let end: StreamEnd;
    try {
      end = await read();
    } catch (error) {
      controller.abort();
      // Not awaited: a stream that also hangs must not hide the first fault.
      void close();
      throw error;
    }
    controller.abort();
    const complaint = 'The stream did not end after turn.signal was aborted. Pass the signal to every wait';
    await within(this.#options.abortTimeoutMs ?? 5000, complaint, close());
    return end;
  }

  /** Applies one event. `readOn` leaves the handler waiting for its next one, as an abort or answer finds it. */
  async #take(yielded: Event, readOn: () => unknown): Promise<StreamEnd | undefined> {
    const transcript = this.#transcript;
    const event = throughJson(yielded, 'event');
    checkEvent(event);
    checkNoSecret(this.#handler, this.#turn.config, `a ${event.type} event`, event);
    if (event.type === 'pause') this.#checkPause(event.keepOpen);
    transcript.apply(event);
    this.#started = true;

    const last = event.type === 'pause' && !event.keepOpen;
    this.#cancelDue ||= this.#options.cancelWhen?.(event, transcript.text) ?? false;
    if (this.#cancelDue && (last || !this.#awaitsCheckpoint())) {
      if (!last) readOn();
      await this.#cancel();
      return 'canceled';
    }
    if (last) return 'paused';
    if (!this.#crashed && this.#options.takeOverWhen?.(event, transcript.text)) {
      this.#crashed = true;
      readOn();
      return 'crashed';
    }
    if (event.type !== 'pause') return undefined;
    if (this.#replies.length === 0) return 'unanswered';
    const reply = this.#nextReply(event.pause);
    readOn();
    if (reply) await this.#answer(reply);
    return undefined;
  }

  /** Until text comes, the run's id may still be on its way, and a cancel needs it. */
  #awaitsCheckpoint(): boolean {
    const { checkpoint, turnText } = this.#transcript;
    return this.#handler.cancel !== undefined && checkpoint === undefined && !turnText && this.#turn.mode === 'task';
  }

  #checkPause(keepOpen: boolean | undefined): void {
    if (keepOpen && !this.#handler.answer) throw new ContractError('A keepOpen pause needs an answer method.');
    if (this.#handler.answer && this.#transcript.checkpoint === undefined) {
      throw new ContractError('answer needs a checkpoint, so yield one before the pause.');
    }
  }

  #nextReply(pause: Pause): Reply | undefined {
    const scripted = this.#replies.shift();
    if (scripted === undefined || scripted === null) return undefined;
    const reply: Reply =
      typeof scripted === 'string' || Array.isArray(scripted)
        ? { kind: 'question', pauseId: pause.id, parts: toParts(scripted) }
        : { kind: 'approval', pauseId: pause.id, ...scripted };
    if (reply.kind !== pause.kind) {
      const fix = pause.kind === 'approval' ? '{ approved: true } or { approved: false }' : 'text or parts';
      throw new ContractError(`The pause is of kind ${pause.kind}, so the next of the replies must be ${fix}.`);
    }
    this.#transcript.openPause = undefined;
    return reply;
  }

  async #answer(reply: Reply, crashOnReply?: RunOptions['crashOnReply']): Promise<void> {
    const crash = this.#crashed ? undefined : crashOnReply;
    this.#turn = { ...this.#turn, reply };
    if (crash !== 'before-answer') {
      const delivery = this.#handler.answer?.(this.#callTurn(), structuredClone(this.#transcript.checkpoint), reply);
      const checkpoint = await this.#timed('answer did not return', Promise.resolve(delivery));
      checkNoSecret(this.#handler, this.#turn.config, 'the checkpoint from answer', checkpoint);
      if (checkpoint !== undefined && !crash) this.#transcript.checkpoint = throughJson(checkpoint, 'checkpoint');
    }
    if (!crash) return;
    this.#crashed = true;
    this.#handler = this.#startProcess();
  }

  #startTurn(pause: Pause, reply: Reply): void {
    const said = this.#transcript.turnText ? toParts(this.#transcript.turnText) : [];
    const asked = pause.kind === 'question' ? pause.parts : toParts(`${pause.description}\n${pause.action}`);
    const { history, parts } = this.#turn;
    this.#turn = {
      ...this.#turn,
      id: randomUUID(),
      reply,
      parts: reply.kind === 'question' ? reply.parts : toParts(reply.approved ? 'approve' : 'deny'),
      history: [...history, { role: 'user', parts: [...parts] }, { role: 'agent', parts: [...said, ...asked] }],
    };
    this.#transcript.startTurn();
  }

  async #cancel(): Promise<void> {
    // The gateway repeats a cancel that it could not record, so the second finds the run gone.
    for (const when of ['a run', 'a run that is already gone, which is a success']) {
      await this.#cancelOnce().catch((cause: unknown) => {
        throw cause instanceof ContractError ? cause : new ContractError(`cancel threw for ${when}.`, { cause });
      });
    }
  }

  async #cancelOnce(): Promise<void> {
    const { checkpoint } = this.#transcript;
    if (checkpoint === undefined) return;
    const stopping = this.#handler.cancel?.(this.#callTurn(), structuredClone(checkpoint));
    await this.#timed('cancel did not return', Promise.resolve(stopping));
  }

  #callTurn(): Turn<unknown> {
    return { ...this.#turn, signal: new AbortController().signal };
  }

  #timed<T>(complaint: string, work: Promise<T>): Promise<T> {
    return within(this.#options.timeoutMs ?? 30_000, complaint, work);
  }

  #result(state: RunResult['state']): RunResult {
    const { text, artifacts, usage, pauses, events } = this.#transcript;
    const { conversationKey } = this.#turn;
    return { state, text, artifacts: [...artifacts.values()], usage, pauses, events, conversationKey };
  }
}

function toParts(message: string | Part[]): Part[] {
  return typeof message === 'string' ? [{ type: 'text', text: message }] : message;
}
