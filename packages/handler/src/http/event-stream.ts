import { StringDecoder } from 'node:string_decoder';
import { createParser, type EventSourceParser } from 'eventsource-parser';
import { HandlerError } from '../handler-error.ts';
import { type Backend, connectionError } from './backend.ts';
import type { Exchange } from './exchange.ts';

/** One server-sent event. Its data is unverified input. */
export interface ServerSentEvent {
  event?: string | undefined;
  id?: string | undefined;
  data: string;
}

/** The limits on one event stream. */
export interface EventStreamOptions {
  /** The longest wait for the next event. Keep-alive comments do not count, since a stuck run still sends them. */
  silenceMs: number;
  /** The setting behind `silenceMs`, named in the error. */
  silenceSetting: string;
  /** The most characters in one event. Defaults to the client's. */
  maxEventSize?: number;
}

/**
 * Yields the events that arrived together as one array, never empty. A broken connection throws `unreachable`;
 * silence or an oversized event throws `failed`. Leaving the loop closes the connection.
 */
export interface EventStream extends AsyncIterable<ServerSentEvent[]> {
  /** Stops counting silence, such as while a person decides. */
  suspendTimeout(): void;
  /** Counts silence again, from zero. */
  resumeTimeout(): void;
}

type Step = IteratorResult<ServerSentEvent[], undefined>;

/** Not a generator, whose extra promises are a measurable part of what a token costs. */
class EventReader implements AsyncIterator<ServerSentEvent[], undefined> {
  isSuspended = false;
  readonly #backend: Backend;
  readonly #body: Exchange;
  readonly #signal: AbortSignal | undefined;
  readonly #options: Required<EventStreamOptions>;
  readonly #decoder = new StringDecoder('utf8');
  readonly #parser: EventSourceParser;
  #batch: ServerSentEvent[] = [];
  #isOversized = false;
  #isReading = false;
  #isClosed = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    backend: Backend,
    body: Exchange,
    signal: AbortSignal | undefined,
    options: Required<EventStreamOptions>,
  ) {
    this.#backend = backend;
    this.#body = body;
    this.#signal = signal;
    this.#options = options;
    this.#parser = createParser({
      maxBufferSize: options.maxEventSize,
      onEvent: (event) => {
        this.#isOversized ||= event.data.length > options.maxEventSize;
        if (!this.#isOversized) this.#batch.push(event);
      },
      onError: (error) => {
        this.#isOversized ||= error.type === 'max-buffer-size-exceeded';
      },
    });
  }

  async next(): Promise<Step> {
    if (this.#isClosed) return { done: true, value: undefined };
    this.#isReading = true;
    this.#timer = this.#timer?.refresh() ?? setTimeout(() => this.#onSilence(), this.#options.silenceMs);
    try {
      while (this.#batch.length === 0) {
        if (this.#isOversized) {
          const { maxEventSize } = this.#options;
          throw new HandlerError(`${this.#backend.name} sent an event of more than ${maxEventSize} characters.`);
        }
        while (this.#body.isWaiting) await this.#body.change();
        const chunk = this.#body.take();
        if (!chunk) return this.#close();
        this.#parser.feed(this.#decoder.write(chunk));
      }
    } catch (error) {
      this.#close();
      throw HandlerError.is(error) ? error : connectionError(this.#backend, error, this.#signal);
    }
    const value = this.#batch;
    this.#batch = [];
    this.#isReading = false;
    return { done: false, value };
  }

  async return(): Promise<Step> {
    return this.#close();
  }

  resumeTimeout(): void {
    this.isSuspended = false;
    this.#timer?.refresh();
  }

  #onSilence(): void {
    // A slow consumer is not a silent backend.
    if (this.isSuspended || !this.#isReading) return;
    const { silenceMs, silenceSetting } = this.#options;
    const cause = `${this.#backend.name} sent nothing for ${silenceMs / 1000} s.`;
    this.#body.destroy(new HandlerError(`${cause} If it needs longer, raise ${silenceSetting}.`));
  }

  #close(): Step {
    this.#isClosed = true;
    this.#body.destroy();
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return { done: true, value: undefined };
  }
}

export function readEvents(
  backend: Backend,
  body: Exchange,
  signal: AbortSignal | undefined,
  options: Required<EventStreamOptions>,
): EventStream {
  const reader = new EventReader(backend, body, signal, options);
  return {
    [Symbol.asyncIterator]: () => reader,
    suspendTimeout() {
      reader.isSuspended = true;
    },
    resumeTimeout: () => reader.resumeTimeout(),
  };
}
