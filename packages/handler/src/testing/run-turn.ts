import type { AgentEvent } from '../agent-event.ts';
import type { AgentHandler } from '../agent-handler.ts';
import { HandlerError, type HandlerErrorCode } from '../handler-error.ts';
import type { Pause, Reply } from '../pause.ts';
import type { Turn } from '../turn.ts';
import { checkNoSecret, messagesOf, parseConfig } from './check-config.ts';
import { checkEvent, throughJson } from './check-event.ts';
import { ContractError, within } from './contract-error.ts';
import type { HandlerSource, RunOptions, RunResult, ScriptedReply } from './run-types.ts';
import { firstTurn, type TurnFields, toReply, turnAfter } from './scripted-turns.ts';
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
  #handler: AgentHandler;
  #turn: TurnFields;
  #cancelDue = false;
  #crashed = false;
  #started = false;
  #repliesAsked = 0;

  constructor(handler: AgentHandler, startProcess: () => AgentHandler, config: unknown, options: RunOptions) {
    this.#handler = handler;
    this.#startProcess = startProcess;
    this.#options = options;
    this.#turn = firstTurn(options, config);
  }

  async finish(): Promise<RunResult> {
    try {
      return this.#result(await this.#drive());
    } catch (thrown) {
      if (thrown instanceof ContractError) throw thrown;
      checkNoSecret(this.#handler, this.#turn.config, 'an error', messagesOf(thrown));
      const error = thrown instanceof Error ? thrown : new Error(String(thrown));
      const state = (HandlerError.is(error) && statesOfErrors[error.code]) || 'failed';
      const promise = state === 'submitted' ? 'busy' : HandlerError.is(error) && error.notStarted && 'notStarted';
      if (promise && this.#started) {
        throw new ContractError(`${promise} promises that nothing was started, so throw it before the first event.`);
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
      const reply = pause && end !== 'unanswered' ? this.#toReply(await this.#scripted(pause), pause) : undefined;
      if (pause && !reply) return 'input-required';

      if (end !== 'crashed') transcript.commit(transcript.checkpoint);
      this.#handler = this.#startProcess();
      if (pause && reply && !this.#handler.answer) {
        this.#turn = turnAfter(this.#turn, { said: transcript.turnText, pause, reply });
        transcript.startTurn();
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

  async #resume(afterReply: boolean): Promise<StreamEnd> {
    const resume = this.#handler.resume?.bind(this.#handler);
    if (!resume && afterReply) {
      throw new ContractError('A pause ended the stream, so resume must follow answer. Add resume, or drop answer.');
    }
    if (resume && this.#transcript.checkpoint === undefined && this.#turn.mode === 'task') await this.#recover();
    const { checkpoint } = this.#transcript;
    if (!resume || checkpoint === undefined) throw new HandlerError('The run cannot be resumed after a takeover.');
    this.#transcript.rewind();
    return this.#follow((turn) => resume(turn, structuredClone(checkpoint)));
  }

  async #recover(): Promise<void> {
    const found = await this.#timed(
      'recover did not return',
      Promise.resolve(this.#handler.recover?.(this.#callTurn())),
    );
    if (found !== undefined) this.#commit(found, 'recover');
  }

  #commit(checkpoint: unknown, method: string): void {
    checkNoSecret(this.#handler, this.#turn.config, `the checkpoint from ${method}`, checkpoint);
    this.#transcript.commit(throughJson(checkpoint, 'checkpoint'));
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
    if (this.#options.crashOnStart && !this.#crashed) {
      this.#crashed = this.#started = true;
      return 'crashed';
    }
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
      if (!this.#options.keepCheckpoints) transcript.loseUnstored();
      readOn();
      return 'crashed';
    }
    if (event.type !== 'pause') return undefined;
    const scripted = await this.#scripted(event.pause);
    if (scripted === undefined) return 'unanswered';
    const reply = this.#toReply(scripted, event.pause);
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

  async #scripted(pause: Pause): Promise<ScriptedReply | undefined> {
    const { replies = [] } = this.#options;
    if (Array.isArray(replies)) return replies[this.#repliesAsked++];
    try {
      return await replies(pause);
    } catch (cause) {
      // Otherwise a test's failed assertion would pass for the handler's own failure.
      throw new ContractError(`The replies function threw: ${messagesOf(cause)[0]}`, { cause });
    }
  }

  #toReply(scripted: ScriptedReply | undefined, pause: Pause): Reply | undefined {
    if (scripted === undefined || scripted === null) return undefined;
    this.#transcript.openPause = undefined;
    return toReply(scripted, pause, this.#options);
  }

  async #answer(reply: Reply, crashOnReply?: RunOptions['crashOnReply']): Promise<void> {
    const crash = this.#crashed ? undefined : crashOnReply;
    this.#turn = { ...this.#turn, reply };
    if (crash !== 'before-answer') {
      const delivery = this.#handler.answer?.(this.#callTurn(), structuredClone(this.#transcript.checkpoint), reply);
      const checkpoint = await this.#timed('answer did not return', Promise.resolve(delivery));
      if (checkpoint !== undefined && !crash) this.#commit(checkpoint, 'answer');
    }
    if (!crash) return;
    this.#crashed = true;
    this.#handler = this.#startProcess();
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
