import type { Dispatcher } from 'undici';

/** Past this much unread, the backend has to wait. */
const maxUnreadBytes = 64 * 1024;
const abandoned = new Error('The rest of the response is not wanted.');

export interface ResponseHead {
  status: number;
  headers: Record<string, string | string[] | undefined>;
}

/** One request's response, taken straight from undici: a Node stream in between costs more than parsing the tokens. */
export class Exchange implements Dispatcher.DispatchHandler {
  /** False until a connection is there to write the request to, so the backend cannot have any of it. */
  mayHaveArrived = false;
  readonly #signal: AbortSignal | undefined;
  #controller: Dispatcher.DispatchController | undefined;
  #head: ResponseHead | undefined;
  #unread: Buffer[] = [];
  #unreadBytes = 0;
  #isOver = false;
  #failure: { error: unknown } | undefined;
  #wake: (() => void) | undefined;

  constructor(signal: AbortSignal | undefined) {
    this.#signal = signal;
    signal?.addEventListener('abort', this);
  }

  async head(): Promise<ResponseHead> {
    while (!this.#head && !this.#isOver) await this.change();
    if (!this.#head) throw this.#failure?.error;
    return this.#head;
  }

  /** All of the body that has arrived since the last call, or nothing at its end. */
  async read(): Promise<Buffer | undefined> {
    while (this.isWaiting) await this.change();
    return this.take();
  }

  /** Whether there is nothing to take yet. */
  get isWaiting(): boolean {
    return this.#unread.length === 0 && !this.#isOver;
  }

  /** `read` without its wait, and so without its promise. */
  take(): Buffer | undefined {
    this.#signal?.throwIfAborted();
    const chunks = this.#unread;
    if (chunks.length === 0 && this.#failure) throw this.#failure.error;
    this.#unread = [];
    this.#unreadBytes = 0;
    this.#controller?.resume();
    return chunks.length > 1 ? Buffer.concat(chunks) : chunks[0];
  }

  /** Resolves when more of the response arrives, or it ends. */
  change(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }

  /** Closes the connection, unless the response is complete. Reading then throws `error`. */
  destroy(error: unknown = abandoned): void {
    const controller = this.#controller;
    this.#finish({ error });
    controller?.abort(abandoned);
  }

  /** The signal's listener. */
  handleEvent(): void {
    this.destroy(this.#signal?.reason);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.mayHaveArrived = true;
    if (this.#isOver) controller.abort(abandoned);
    else this.#controller = controller;
  }

  onResponseStart(_controller: unknown, status: number, headers: ResponseHead['headers']): void {
    if (status < 200) return;
    this.#head = { status, headers };
    this.#notify();
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    this.#unread.push(chunk);
    this.#unreadBytes += chunk.length;
    if (this.#unreadBytes > maxUnreadBytes) controller.pause();
    this.#notify();
  }

  onResponseEnd(): void {
    this.#finish(undefined);
  }

  onResponseError(_controller: unknown, error: Error): void {
    this.#finish({ error });
  }

  #notify(): void {
    this.#wake?.();
    this.#wake = undefined;
  }

  #finish(failure: { error: unknown } | undefined): void {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#failure = failure;
    this.#controller = undefined;
    this.#signal?.removeEventListener('abort', this);
    this.#notify();
  }
}
