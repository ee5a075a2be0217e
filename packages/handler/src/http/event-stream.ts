import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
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

export function readEvents(
  backend: Backend,
  body: Exchange,
  signal: AbortSignal | undefined,
  { silenceMs, silenceSetting, maxEventSize }: Required<EventStreamOptions>,
): EventStream {
  let timer: NodeJS.Timeout | undefined;
  let suspended = false;
  // A slow consumer is not a silent backend.
  let consuming = false;

  function onSilence(): void {
    if (suspended || consuming) return;
    const message = `${backend.name} sent nothing for ${silenceMs / 1000} s. If it needs longer, raise ${silenceSetting}.`;
    body.destroy(new HandlerError(message));
  }

  async function* batches(): AsyncGenerator<ServerSentEvent[]> {
    let batch: ServerSentEvent[] = [];
    let oversized = false;
    const decoder = new StringDecoder('utf8');
    const parser = createParser({
      maxBufferSize: maxEventSize,
      onEvent(event) {
        oversized ||= event.data.length > maxEventSize;
        if (!oversized) batch.push(event);
      },
      onError(error) {
        oversized ||= error.type === 'max-buffer-size-exceeded';
      },
    });
    timer = setTimeout(onSilence, silenceMs);
    try {
      for (let chunk = await body.read(); chunk; chunk = await body.read()) {
        parser.feed(decoder.write(chunk));
        if (batch.length > 0) {
          consuming = true;
          yield batch;
          consuming = false;
          batch = [];
          timer.refresh();
        }
        if (oversized) throw new HandlerError(`${backend.name} sent an event of more than ${maxEventSize} characters.`);
      }
    } catch (error) {
      throw HandlerError.is(error) ? error : connectionError(backend, error, signal);
    } finally {
      body.destroy();
      clearTimeout(timer);
      timer = undefined;
    }
  }

  return {
    [Symbol.asyncIterator]: batches,
    suspendTimeout() {
      suspended = true;
    },
    resumeTimeout() {
      suspended = false;
      timer?.refresh();
    },
  };
}
