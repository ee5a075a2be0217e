import type { Access } from '@a2a-gateway/engine';
import { StreamResponse } from '@a2a-js/sdk';
import type { ServerWritableStream } from '@grpc/grpc-js';
import { A2aError } from '../a2a-error.ts';
import type { Sink } from '../task-stream.ts';
import type { GrpcLimits } from './limits.ts';

type StreamingCall = ServerWritableStream<unknown, StreamResponse>;

const longestTimerMs = 2 ** 31 - 1;

/** Holds gRPC streams to the rules of the HTTP ones: so many a partition, a bounded buffer, and the token's lifetime. */
export class GrpcStreams {
  readonly #limits: GrpcLimits;
  readonly #counts = new Map<string, number>();
  readonly #open = new Set<Sink>();

  constructor(limits: GrpcLimits) {
    this.#limits = limits;
  }

  open(call: StreamingCall, { partition, principal }: Access, fail: (error: A2aError) => void): Sink {
    const { streamsPerPartition, streamBufferBytes } = this.#limits;
    if ((this.#counts.get(partition) ?? 0) >= streamsPerPartition) {
      throw new A2aError('OVERLOADED', `This partition has reached its limit of ${streamsPerPartition} open streams.`);
    }
    const listeners: (() => void)[] = [];
    let unread = 0;
    // One event may be larger than the buffer: no reader could have taken it yet, however fast.
    let largest = 0;

    const close = (finish?: () => void): void => {
      if (!this.#open.delete(sink)) return;
      this.#count(partition, -1);
      clearTimeout(expiry);
      finish?.();
      for (const listener of listeners) listener();
    };
    const sink: Sink = {
      send: (json) => {
        if (!this.#open.has(sink)) return;
        if (unread - largest > streamBufferBytes) {
          return close(() => fail(new A2aError('OVERLOADED', 'The stream was read too slowly. Subscribe again.')));
        }
        largest = unread === 0 ? json.length : Math.max(largest, json.length);
        unread += json.length;
        call.write(StreamResponse.fromJSON(JSON.parse(json)), () => {
          unread -= json.length;
        });
      },
      end: () => close(() => call.end()),
      onClose: (listener) => (this.#open.has(sink) ? listeners.push(listener) : listener()),
    };
    const expiry = setTimeout(sink.end, Math.min((principal.expiresAt ?? Infinity) - Date.now(), longestTimerMs));

    this.#open.add(sink);
    this.#count(partition, 1);
    if (call.cancelled) close();
    else call.once('cancelled', () => close());
    return sink;
  }

  endAll(): void {
    for (const sink of this.#open) sink.end();
  }

  #count(partition: string, change: number): void {
    const count = (this.#counts.get(partition) ?? 0) + change;
    if (count === 0) this.#counts.delete(partition);
    else this.#counts.set(partition, count);
  }
}
