import type { Writable } from 'node:stream';
import type { Hold } from '@a2a-gateway/gateway-core';
import type { Transfer } from './transfer.ts';

/** Hands grpc-js one event at a time, since what it has been given cannot be taken back from a reader that stalls. */
export class Outbox {
  unreadBytes = 0;
  /** Of those unread. */
  largestBytes = 0;
  readonly #call: Writable;
  readonly #transfer: Transfer;
  readonly #hold: Hold;
  #waiting: Buffer[] = [];
  /** Reversed, so that taking one costs the same however many wait. */
  #next: Buffer[] = [];
  #writing: Buffer | undefined;
  #finish: (() => void) | undefined;

  constructor(call: Writable, transfer: Transfer, partition: string) {
    this.#call = call;
    this.#transfer = transfer;
    this.#hold = transfer.hold(partition, 0);
  }

  add(event: Buffer): void {
    this.largestBytes = this.unreadBytes === 0 ? event.length : Math.max(this.largestBytes, event.length);
    this.#count(event.length);
    this.#waiting.push(event);
    this.#write();
  }

  /** Calls `finish` once everything is written. */
  end(finish: () => void): void {
    this.#finish = finish;
    this.#write();
  }

  drop(): void {
    this.#waiting = [];
    this.#next = [];
    this.#count((this.#writing?.length ?? 0) - this.unreadBytes);
  }

  #write(): void {
    if (this.#writing) return;
    if (this.#next.length === 0) this.#next = this.#waiting.splice(0).reverse();
    const event = this.#next.pop();
    this.#transfer.expectRead(event?.length);
    if (!event) {
      this.#finish?.();
      return;
    }
    this.#writing = event;
    this.#call.write(event, () => {
      this.#writing = undefined;
      this.#count(-event.length);
      this.#write();
    });
  }

  #count(bytes: number): void {
    this.unreadBytes += bytes;
    this.#hold.resize(this.unreadBytes);
  }
}
