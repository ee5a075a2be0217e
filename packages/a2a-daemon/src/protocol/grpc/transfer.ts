import { constants, type ServerHttp2Stream } from 'node:http2';
import type { Admit, Hold, Logger, MemoryBudget } from '@a2a-gateway/gateway-core';
import {
  type Metadata,
  ServerInterceptingCall,
  type ServerInterceptingCallInterface,
  type ServerInterceptor,
} from '@grpc/grpc-js';
import { A2aError, toA2aError } from '../a2a-error.ts';
import { Turns } from '../turns.ts';
import { admissionOf } from './address.ts';
import { toGrpcStatus } from './grpc-status.ts';
import type { GrpcLimits } from './limits.ts';

export interface TransferOptions {
  admit: Admit;
  memory: MemoryBudget;
  limits: GrpcLimits;
  logger: Logger;
}

/**
 * grpc-js reads and inflates a whole message before any hook sees it, and keeps an unread one until the caller leaves.
 * Its API can neither count those bytes nor drop them, so this reads two of its private fields. Tests pin both.
 */
interface BaseCall extends ServerInterceptingCallInterface {
  stream: ServerHttp2Stream;
  incomingEncoding: string;
}

/** As over HTTP, a message up to this size is never refused for room, so cancels and approvals get through. */
export const smallBytes = 65_536;
/** The bytes, the decoded message and its JSON. */
const copiesOfRequest = 3;
const firstMessageMs = 300_000;
const compressedAtOnce = 16;
/** A reader has `streamStallMs` for each so many bytes of a message. */
const bytesPerStall = 2 ** 20;

export function noRoom(what: string): A2aError {
  return new A2aError('OVERLOADED', `This partition has no room in memory for ${what}. Try again shortly.`);
}

/** What one call keeps in memory, on the way in and out. All of it is released when the call's stream closes. */
export class Transfer {
  readonly #call: BaseCall;
  readonly #options: TransferOptions;
  readonly #holds = new Set<Hold>();
  readonly #closed = new AbortController();
  #metadata: Metadata | undefined;
  #payer: Promise<string> | undefined;
  #inbound: Hold | undefined;
  #arrivingBytes = 0;
  #queuedBytes = 0;
  #compressedTurn: Disposable | undefined;
  #firstMessage: NodeJS.Timeout;
  #stall: NodeJS.Timeout | undefined;

  constructor(call: BaseCall, options: TransferOptions) {
    this.#call = call;
    this.#options = options;
    this.#firstMessage = setTimeout(() => this.#cutOff(), firstMessageMs);
    call.stream.on('data', (chunk: Buffer) => {
      this.#arrivingBytes += chunk.length;
      if (this.#inboundBytes > smallBytes) this.#chargeInbound().catch((error) => this.#refuse(error));
    });
    call.stream.once('close', () => {
      this.#closed.abort();
      clearTimeout(this.#firstMessage);
      clearTimeout(this.#stall);
      this.#compressedTurn?.[Symbol.dispose]();
      for (const hold of this.#holds) hold.release();
    });
  }

  /** A few compressed bytes can become the largest message, so such calls sign in first and are read in turns. */
  async begin(metadata: Metadata, compressed: Turns, read: () => void): Promise<void> {
    this.#metadata = metadata;
    if (this.#call.incomingEncoding === 'identity') return read();
    try {
      const payer = await this.#signIn();
      this.#compressedTurn = await compressed.take(payer, payer, this.#closed.signal);
      read();
    } catch (error) {
      this.#refuse(error);
    }
  }

  arrived(message: Buffer): void {
    clearTimeout(this.#firstMessage);
    this.#compressedTurn?.[Symbol.dispose]();
    this.#compressedTurn = undefined;
    this.#arrivingBytes = 0;
    this.#queuedBytes += message.length;
  }

  /** Waits until the message may be decoded. It then counts against the budget until the result is disposed of. */
  async accept(message: Buffer): Promise<Disposable> {
    if (this.#inboundBytes > smallBytes) await this.#chargeInbound();
    return {
      [Symbol.dispose]: () => {
        this.#queuedBytes -= message.length;
        this.#inbound?.resize(this.#inboundBytes * copiesOfRequest);
      },
    };
  }

  /** For replies. It is never refused. */
  hold(partition: string, bytes: number): Hold {
    return this.#keep(this.#options.memory.hold(partition, bytes));
  }

  /** Drops the call unless this is called again in time. `undefined` says that nothing is left to read. */
  expectRead(bytes: number | undefined): void {
    clearTimeout(this.#stall);
    if (bytes === undefined || this.#closed.signal.aborted) return;
    this.#stall = setTimeout(() => this.#cutOff(), this.#options.limits.streamStallMs * (1 + bytes / bytesPerStall));
  }

  get #inboundBytes(): number {
    return this.#arrivingBytes + this.#queuedBytes;
  }

  /** The partition is named inside the message, so until then the first that the credentials name pays. */
  #signIn(): Promise<string> {
    this.#payer ??= this.#options
      .admit(admissionOf(this.#metadata, this.#call.getPeer()))
      .then(({ principal }) => principal?.partitions[0] ?? '');
    return this.#payer;
  }

  async #chargeInbound(): Promise<void> {
    const payer = await this.#signIn();
    const { memory } = this.#options;
    const bytes = this.#inboundBytes * copiesOfRequest;
    this.#inbound ??= this.hold(payer, 0);
    this.#inbound.resize(0);
    const fits = this.#inboundBytes <= smallBytes || hasRoom(memory, payer, bytes);
    this.#inbound.resize(bytes);
    if (!fits) throw noRoom('a message of this size');
  }

  #keep(hold: Hold): Hold {
    if (this.#closed.signal.aborted) hold.release();
    else this.#holds.add(hold);
    return hold;
  }

  #refuse(error: unknown): void {
    if (this.#closed.signal.aborted) return;
    this.#call.stream.removeAllListeners('data');
    this.#call.sendStatus(toGrpcStatus(toA2aError(error, this.#options.logger)));
    this.expectRead(0);
  }

  #cutOff(): void {
    // Closing alone would wait for what is unread.
    this.#call.stream.close(constants.NGHTTP2_CANCEL);
    this.#call.stream.destroy();
  }
}

export function hasRoom(memory: MemoryBudget, partition: string, bytes: number): boolean {
  const hold = memory.tryHold(partition, bytes);
  hold?.release();
  return hold !== undefined;
}

/** Gives each call its `Transfer`, which the call's handler finds by its metadata. */
export class Transfers {
  readonly #options: TransferOptions;
  readonly #byMetadata = new WeakMap<Metadata, Transfer>();
  readonly #compressed = new Turns(compressedAtOnce);

  constructor(options: TransferOptions) {
    this.#options = options;
  }

  readonly interceptor: ServerInterceptor = (_method, call) => {
    const transfer = new Transfer(call as BaseCall, this.#options);
    return new ServerInterceptingCall(call, {
      start: (listen) =>
        listen({
          onReceiveMetadata: (metadata, next) => {
            this.#byMetadata.set(metadata, transfer);
            void transfer.begin(metadata, this.#compressed, () => next(metadata));
          },
          onReceiveMessage(message: Buffer, next) {
            transfer.arrived(message);
            next(message);
          },
        }),
    });
  };

  of({ metadata }: { metadata: Metadata }): Transfer {
    const transfer = this.#byMetadata.get(metadata);
    if (!transfer) throw new Error('The gRPC server lacks the interceptor that counts its memory');
    return transfer;
  }
}
