import { createInterface, type Interface } from 'node:readline';

/** Lines from a keyboard or a pipe, none of which is lost by arriving before it is asked for. */
export class LineReader implements Disposable {
  readonly #readline: Interface = createInterface({
    input: process.stdin,
    output: process.stderr,
    terminal: process.stdin.isTTY === true,
  });
  #lines: string[] = [];
  #ended = false;
  #isMidLine = false;
  /** How many of the coming lines were begun before the last question was shown. */
  #linesAhead = 0;
  #lastWasAhead = false;
  #wake = (): void => {};

  readonly #noteChunk = (chunk: Buffer): void => {
    this.#isMidLine = !/[\r\n]/.test(chunk.toString('latin1', chunk.length - 1));
  };

  constructor() {
    this.#readline.on('line', (line) => {
      this.#lines.push(line);
      this.#wake();
    });
    this.#readline.on('close', () => {
      this.#ended = true;
      this.#wake();
    });
    process.stdin.on('data', this.#noteChunk);
    // In raw mode Ctrl-C is a key, not a signal.
    this.#readline.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  }

  /** Undefined at the end of input, or when the signal withdraws the question. */
  async ask(prompt: string, signal?: AbortSignal): Promise<string | undefined> {
    if (process.stdin.isTTY && !this.#ended) {
      this.#readline.setPrompt(prompt);
      this.#readline.prompt(true);
    }
    if (this.#lines.length === 0 && !this.#ended && !signal?.aborted) {
      const { promise, resolve } = Promise.withResolvers<void>();
      this.#wake = resolve;
      signal?.addEventListener('abort', () => resolve(), { once: true });
      await promise;
    }
    if (signal?.aborted) return undefined;
    this.#lastWasAhead = this.#linesAhead > 0;
    this.#linesAhead = Math.max(0, this.#linesAhead - 1);
    return this.#lines.shift();
  }

  /** Whether the line that `ask` last gave was piped in before the question was shown. */
  get wasWrittenAhead(): boolean {
    return this.#lastWasAhead;
  }

  /** Call as a question appears. What was typed ahead is discarded. A script's lines are kept, and marked. */
  questionShown(): void {
    this.#linesAhead = process.stdin.isTTY ? 0 : this.#lines.length + Number(this.#isMidLine);
    if (!process.stdin.isTTY) return;
    this.#lines = [];
    if (this.#ended) return;
    this.#readline.setPrompt('');
    this.#readline.write(null, { ctrl: true, name: 'e' });
    this.#readline.write(null, { ctrl: true, name: 'u' });
  }

  /** Ends the input, and drops what has not been asked for. */
  close(): void {
    process.stdin.off('data', this.#noteChunk);
    this.#readline.close();
    this.#lines = [];
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
