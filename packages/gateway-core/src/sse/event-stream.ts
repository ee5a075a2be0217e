import type { ServerResponse } from 'node:http';
import type { RequestLimits } from '../limits.ts';
import type { RequestMemory } from '../memory/request-memory.ts';
import { toFrame } from './frame.ts';

/** An open response of server-sent events. */
export interface EventStream {
  /** Never waits and never throws. Does nothing once the stream is closed. */
  send(data: string, fields?: { event?: string; id?: string; retryMs?: number }): void;
  /** Ends the response after everything sent so far. */
  end(): void;
  /** True once the stream was ended, the reader left, or the reader was cut off for being slow. */
  readonly closed: boolean;
  /** Calls the listener once when the stream closes, or at once if it has. Cheaper than `signal`. */
  onClose(listener: () => void): void;
  /** Aborts when the stream closes. */
  readonly signal: AbortSignal;
}

/** How one event stream behaves. */
export interface EventStreamOptions {
  /** The event to send after a silence. Default: a comment, which clients ignore. */
  keepAlive?: () => { event?: string; data: string };
  /** Epoch milliseconds after which the stream is ended, such as `principal.expiresAt`. */
  endsAt?: number;
  /** Asked as the stream ends, whoever ends it. For clients that would take a bare end for a whole answer. */
  lastEvent?: () => { event?: string; data: string } | undefined;
}

/** What streams share. */
export interface StreamHost {
  limits: RequestLimits;
  /** Calls the stream's `flush` at the end of this turn of the event loop. */
  flushSoon(stream: ResponseStream): void;
  onCutOff(): void;
  onListenerError(error: unknown): void;
}

/** A class, so that ten thousand streams share one set of methods. */
export class ResponseStream implements EventStream {
  readonly #response: ServerResponse;
  readonly #host: StreamHost;
  readonly #memory: RequestMemory;
  readonly #options: EventStreamOptions;
  #closed = false;
  #listeners: (() => void)[] = [];
  #signal: AbortSignal | undefined;
  /** Frames that wait for the next flush, or for room in the socket. One string costs far less than a write each. */
  #held = '';
  #largestUnread = 0;
  #idleMs = 0;
  #stalledMs = 0;

  constructor(response: ServerResponse, memory: RequestMemory, host: StreamHost, options: EventStreamOptions) {
    this.#response = response;
    this.#memory = memory;
    this.#host = host;
    this.#options = options;
    memory.onCutOff = () => this.markClosed();
  }

  get closed(): boolean {
    return this.#closed;
  }

  get signal(): AbortSignal {
    if (!this.#signal) {
      const controller = new AbortController();
      this.#signal = controller.signal;
      this.onClose(() => controller.abort());
    }
    return this.#signal;
  }

  onClose(listener: () => void): void {
    if (this.#closed) listener();
    else this.#listeners.push(listener);
  }

  send(data: string, fields?: { event?: string; id?: string; retryMs?: number }): void {
    if (!this.#closed) this.#write(toFrame(data, fields));
  }

  end(): void {
    if (this.#closed) return;
    const last = this.#options.lastEvent?.();
    this.#response.end(last ? this.#held + toFrame(last.data, last) : this.#held);
    this.markClosed();
  }

  /** Called by the shared timer, with the time between its calls. */
  tick(elapsedMs: number, now: number): void {
    const { keepAliveMs, streamStallMs } = this.#host.limits;
    if (this.#response.writableLength > 0) {
      this.#stalledMs += elapsedMs;
      if (this.#stalledMs > streamStallMs) this.#cutOff();
    } else {
      this.#stalledMs = 0;
      this.#idleMs += elapsedMs;
    }
    if (now >= (this.#options.endsAt ?? Number.POSITIVE_INFINITY)) this.end();
    if (this.#closed || this.#idleMs < keepAliveMs) return;
    const beat = this.#options.keepAlive?.();
    if (beat) this.send(beat.data, beat);
    else this.#write(': keep-alive\n\n');
  }

  /** Called when the socket has room again. */
  drained(): void {
    this.#stalledMs = 0;
    // What it took no longer counts, and nor does the time that it was behind.
    this.#memory.holdUnread(0);
    this.#holdUnread();
    this.flush();
  }

  flush(): void {
    if (this.#held === '' || this.#response.writableEnded) return;
    const held = this.#held;
    this.#held = '';
    this.#response.write(held);
  }

  markClosed(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#held = '';
    for (const listener of this.#listeners.splice(0)) {
      try {
        listener();
      } catch (error) {
        this.#host.onListenerError(error);
      }
    }
  }

  #write(frame: string): void {
    const response = this.#response;
    if (this.#closed || response.writableEnded) return;
    this.#idleMs = 0;
    if (this.#held === '' && !response.writableNeedDrain) {
      this.#largestUnread = frame.length;
      this.#held = frame;
      this.#host.flushSoon(this);
      this.#holdUnread();
      return;
    }
    this.#held += frame;
    // One frame may be larger than the buffer: no reader could have taken it yet, however fast.
    this.#largestUnread = Math.max(this.#largestUnread, frame.length);
    const behind = response.writableLength + this.#held.length - this.#largestUnread;
    if (behind > this.#host.limits.streamBufferBytes) this.#cutOff();
    else this.#holdUnread();
  }

  #holdUnread(): void {
    this.#memory.holdUnread(this.#response.writableLength + this.#held.length);
  }

  #cutOff(): void {
    this.#response.destroy();
    this.#host.onCutOff();
    this.markClosed();
  }
}
