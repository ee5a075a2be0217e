import type { AgentEvent } from '@a2a-gateway/handler';

/** Gathers deltas, so that those that arrive together share one event, and squares them with the final output. */
export class AnswerText {
  /** Whether the answer can already hold text from an earlier stream. */
  readonly #isResumed: boolean;
  #sent = '';
  #unsent = '';

  constructor({ isResumed = false } = {}) {
    this.#isResumed = isResumed;
  }

  add(delta: string): void {
    // Hermes opens the text after a tool call with a blank line, even when nothing came before.
    this.#unsent += this.#sent || this.#unsent || this.#isResumed ? delta : delta.replace(/^\n\n/, '');
  }

  flush(): AgentEvent | undefined {
    const text = this.#unsent;
    if (!text) return undefined;
    this.#sent += text;
    this.#unsent = '';
    return { type: 'text', text };
  }

  /** The event that turns the flushed text into `output`. A truncated turn has no output, and keeps its text. */
  settle(output: string | undefined): AgentEvent | undefined {
    if (!output || (output === this.#sent && !this.#isResumed)) return undefined;
    return this.#sent && !this.#isResumed && output.startsWith(this.#sent)
      ? { type: 'text', text: output.slice(this.#sent.length) }
      : { type: 'replace-text', text: output };
  }
}
