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
  #wake = (): void => {};

  constructor() {
    this.#readline.on('line', (line) => {
      this.#lines.push(line);
      this.#wake();
    });
    this.#readline.on('close', () => {
      this.#ended = true;
      this.#wake();
    });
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
    return signal?.aborted ? undefined : this.#lines.shift();
  }

  /** What was typed before a question appeared is no answer to it. */
  discardTypeAhead(): void {
    if (!process.stdin.isTTY || this.#ended) return;
    this.#lines = [];
    this.#readline.setPrompt('');
    this.#readline.write(null, { ctrl: true, name: 'e' });
    this.#readline.write(null, { ctrl: true, name: 'u' });
  }

  [Symbol.dispose](): void {
    this.#readline.close();
  }
}
