import type { Writable } from 'node:stream';
import type { Access } from '@a2a-gateway/engine';
import type { MemoryBudget } from '@a2a-gateway/gateway-core';
import { StreamResponse } from '@a2a-js/sdk';
import { A2AService } from '@a2a-js/sdk/server/grpc';
import { A2aError } from '../a2a-error.ts';
import type { Sink } from '../task-stream.ts';
import type { GrpcLimits } from './limits.ts';
import { Outbox } from './outbox.ts';
import { hasRoom, noRoom, smallBytes, type Transfer } from './transfer.ts';

export interface StreamingCall {
  call: Writable & { cancelled: boolean };
  transfer: Transfer;
  /** Ends the call with a status. */
  fail(error: unknown): void;
}

/** `fail` ends the call with a status, after the events that were sent. */
export type GrpcSink = Sink & Pick<StreamingCall, 'fail'>;

const longestTimerMs = 2 ** 31 - 1;

function encode(json: string): Buffer {
  return A2AService.sendStreamingMessage.responseSerialize(StreamResponse.fromJSON(JSON.parse(json)));
}

/** Holds gRPC streams to the rules of the HTTP ones: so many a partition, a bounded buffer, and the token's lifetime. */
export class GrpcStreams {
  readonly #limits: GrpcLimits;
  readonly #memory: MemoryBudget;
  readonly #counts = new Map<string, number>();
  readonly #open = new Set<Sink>();

  constructor(limits: GrpcLimits, memory: MemoryBudget) {
    this.#limits = limits;
    this.#memory = memory;
  }

  open(streaming: StreamingCall, { partition, principal }: Access): GrpcSink {
    const { streamsPerPartition, streamBufferBytes } = this.#limits;
    if ((this.#counts.get(partition) ?? 0) >= streamsPerPartition) {
      throw new A2aError('OVERLOADED', `This partition has reached its limit of ${streamsPerPartition} open streams.`);
    }
    const { call, transfer, fail } = streaming;
    const listeners: (() => void)[] = [];
    const outbox = new Outbox(call, transfer, partition);

    const close = (finish?: () => void): void => {
      if (!this.#open.delete(sink)) return;
      this.#count(partition, -1);
      clearTimeout(expiry);
      finish?.();
      for (const listener of listeners) listener();
    };
    const cutOff = (error: A2aError): void => {
      outbox.drop();
      sink.fail(error);
    };
    const sink: GrpcSink = {
      send: (json) => {
        if (!this.#open.has(sink)) return;
        // One event may be larger than the buffer: no reader could have taken it yet, however fast.
        if (outbox.unreadBytes - outbox.largestBytes > streamBufferBytes) {
          return cutOff(new A2aError('OVERLOADED', 'The stream was read too slowly. Subscribe again.'));
        }
        if (outbox.unreadBytes + json.length > smallBytes && !hasRoom(this.#memory, partition, json.length)) {
          return cutOff(noRoom('what this stream has not read'));
        }
        outbox.add(encode(json));
      },
      end: () => close(() => outbox.end(() => call.end())),
      fail: (error) => close(() => outbox.end(() => fail(error))),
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
