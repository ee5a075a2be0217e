import type { ServerResponse } from 'node:http';
import { HttpError } from '../http/http-error.ts';
import type { RequestLimits } from '../limits.ts';
import { describeError } from '../log-fields.ts';
import type { Logger } from '../logger.ts';
import type { RequestMemory } from '../memory/request-memory.ts';
import { type EventStream, type EventStreamOptions, ResponseStream, type StreamHost } from './event-stream.ts';

export interface StreamManager {
  open(
    response: ServerResponse,
    memory: RequestMemory,
    partition: string | undefined,
    options?: EventStreamOptions,
  ): EventStream;
  count(): number;
  /** Ends every stream and refuses new ones. */
  close(): void;
}

const streamHeaders = {
  'Content-Type': 'text/event-stream; charset=utf-8',
  // These two stop compression middleware and nginx from holding frames back.
  'Cache-Control': 'no-cache, no-transform',
  'X-Accel-Buffering': 'no',
};

export function createStreamManager(limits: RequestLimits, logger: Logger): StreamManager {
  const streams = new Set<ResponseStream>();
  const openIn = new Map<string | undefined, number>();
  const tickMs = Math.min(1000, Math.ceil(Math.min(limits.keepAliveMs, limits.streamStallMs) / 4));
  const unflushed: ResponseStream[] = [];
  const host: StreamHost = {
    limits,
    // Writes cost less side by side than between reads, and a stream's frames then share one.
    flushSoon(stream) {
      if (unflushed.push(stream) === 1) setImmediate(flush);
    },
    onCutOff: () => logger.warn({}, 'cut off an event stream whose reader fell behind'),
    onListenerError: (error) => logger.error({ error: describeError(error) }, 'an event stream callback failed'),
  };
  let timer: NodeJS.Timeout | undefined;
  let closed = false;

  function flush(): void {
    for (const stream of unflushed.splice(0)) stream.flush();
  }

  function tick(): void {
    const now = Date.now();
    for (const stream of streams) {
      try {
        stream.tick(tickMs, now);
      } catch (error) {
        host.onListenerError(error);
        stream.end();
      }
    }
  }

  function forget(stream: ResponseStream, partition: string | undefined): void {
    streams.delete(stream);
    const left = (openIn.get(partition) ?? 1) - 1;
    if (left > 0) openIn.set(partition, left);
    else openIn.delete(partition);
    if (streams.size === 0) {
      clearInterval(timer);
      timer = undefined;
    }
    stream.markClosed();
  }

  return {
    open(response, memory, partition, options = {}) {
      if (closed) throw new HttpError(503, 'The gateway is shutting down.');
      const open = openIn.get(partition) ?? 0;
      if (open >= limits.streamsPerPartition) {
        throw new HttpError(429, `This partition has ${open} streams open, which is its limit. Close one first.`, {
          headers: { 'Retry-After': '5' },
        });
      }
      memory.reserveStream();
      const stream = new ResponseStream(response, memory, host, options);
      if (response.destroyed) {
        // The reader left while its request was being checked, so no `close` event is coming.
        stream.markClosed();
        return stream;
      }
      response.writeHead(200, streamHeaders);
      response.flushHeaders();
      streams.add(stream);
      openIn.set(partition, open + 1);
      timer ??= setInterval(tick, tickMs).unref();
      response.on('drain', () => stream.drained());
      response.on('close', () => forget(stream, partition));
      if (response.req.method === 'HEAD') stream.end();
      return stream;
    },
    count: () => streams.size,
    close() {
      closed = true;
      for (const stream of streams) stream.end();
    },
  };
}
