import type { ServerResponse } from 'node:http';
import { HttpError } from '../http/http-error.ts';
import type { Logger } from '../logger.ts';
import type { Backlogs, Unread } from './backlogs.ts';
import type { Hold, MemoryBudget } from './memory-budget.ts';
import { perBodyByte, perCharacter, perItem, perStream } from './weigh.ts';

/** What requests share. */
export interface MemoryHost {
  budget: MemoryBudget;
  backlogs: Backlogs;
  /** How long an upload or a reply may make no progress. */
  stallMs: number;
  logger: Logger;
}

/** Enough for any cancel or approval. A signed-in caller's body or reply of this size is never refused. */
const smallBytes = 64 * 1024;
/** What a partition with no room may leave unread all the same, so that its readers survive its busy tasks. */
const graceBytes = 8 * 1024 * 1024;

function noRoom(): HttpError {
  return new HttpError(429, 'There is no memory free for this request. Try again shortly, or send fewer at once.');
}

/** What one request and its response hold of the budget, until the response has closed and the entry point returned. */
export class RequestMemory implements Unread {
  /** Undefined for a caller who has not signed in. */
  readonly owner: string | undefined;
  /** Called at once, where the response's `close` would come a turn later with its frames still held. */
  onCutOff: (() => void) | undefined;
  readonly #host: MemoryHost;
  readonly #response: ServerResponse;
  readonly #hold: Hold;
  #held = 0;
  #body = 0;
  #stream = 0;
  #reply = 0;
  #isBehind = false;
  #isServed = false;
  #isClosed: boolean;

  constructor(host: MemoryHost, owner: string | undefined, response: ServerResponse) {
    this.#host = host;
    this.owner = owner;
    this.#response = response;
    this.#hold = host.budget.hold(owner, 0);
    this.#isClosed = response.destroyed;
    response.on('prefinish', () => this.#ended());
    response.on('close', () => this.#closed());
  }

  /** Throws a 429 when there is no room, except for a small body, for which it returns false. */
  reserveBody(bytes: number, items = 0): boolean {
    const before = this.#body;
    this.#body = bytes * perBodyByte + items * perItem;
    if (this.#tryResize()) return true;
    const isRefused = bytes > smallBytes || this.owner === undefined;
    if (isRefused) this.#body = before;
    this.#resize();
    if (isRefused) throw noRoom();
    return false;
  }

  /** Throws a 429 when there is no room, and the request changed nothing. */
  reserveStream(): void {
    this.#stream = perStream;
    // Another method may already have started a task or answered an approval.
    const isRefused = !this.#tryResize() && this.#response.req.method === 'GET';
    if (isRefused) this.#stream = 0;
    this.#resize();
    if (isRefused) throw noRoom();
  }

  /** Throws a 429 when the reply is large, and there is no room for it. */
  reserveReply(characters: number, { refusable = true } = {}): void {
    // Large bodies are few at a time, so their replies can wait to be counted as they are written.
    if (!refusable && this.#body > graceBytes) return;
    if (characters <= smallBytes) return;
    if (!refusable) {
      if (this.holdUnread(characters)) return;
      throw noRoom();
    }
    this.#reply = characters * perCharacter;
    if (this.#tryResize()) return;
    this.#reply = 0;
    throw noRoom();
  }

  /** Counts output that cannot be refused any more. Returns false if the reader had to be cut off. */
  holdUnread(characters: number): boolean {
    const bytes = characters > smallBytes ? characters * perCharacter : 0;
    if (this.#isClosed || bytes + this.#reply === 0) return true;
    const { backlogs } = this.#host;
    this.#reply = bytes;
    this.#isBehind = bytes > 0;
    backlogs.set(this.owner, this, bytes);
    while (!this.#tryResize()) {
      const overdue = backlogs.overdue(this.owner);
      if (!overdue && backlogs.bytes(this.owner) - bytes < graceBytes) break;
      (overdue ?? this).cutOff();
      if (this.#isClosed) return false;
    }
    this.#resize();
    return true;
  }

  /** Called when the entry point has returned. Until then it may use the body, even if the caller has left. */
  served(): void {
    this.#isServed = true;
    this.#resize();
  }

  cutOff(): void {
    this.#response.destroy();
    this.#host.logger.warn({ partition: this.owner }, 'cut off a reader that left its reply unread');
    this.#closed();
    this.onCutOff?.();
  }

  #ended(): void {
    const response = this.#response;
    const unread = response.writableLength;
    // Node restarts this timer for as long as the reader takes some of the reply.
    if (this.holdUnread(unread) && unread > 0) response.setTimeout(this.#host.stallMs, () => this.cutOff());
    this.#resize();
  }

  #closed(): void {
    this.#isClosed = true;
    if (this.#isBehind) this.#host.backlogs.set(this.owner, this, 0);
    this.#resize();
  }

  /** A reply often repeats its request, and the copies made in parsing that are garbage by then. */
  #needed(): number {
    const body = this.#isServed && (this.#isClosed || this.#response.writableEnded) ? 0 : this.#body;
    return this.#isClosed ? body : this.#stream + Math.max(body, this.#reply);
  }

  #resize(): void {
    this.#held = this.#needed();
    this.#hold.resize(this.#held);
  }

  #tryResize(): boolean {
    const more = this.#needed() - this.#held;
    if (more > 0) {
      const room = this.#host.budget.tryHold(this.owner, more);
      if (!room) return false;
      room.release();
    }
    this.#resize();
    return true;
  }
}
