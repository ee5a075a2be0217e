import type { AgentEvent } from '@a2a-gateway/handler';

/** Gathers deltas, so that those that arrive together share one event, and squares them with the final output. */
export class AnswerText {
  #sent = '';
  #unsent = '';

  add(delta: string): void {
    // Hermes opens the text after a tool call with a blank line, even when nothing came before.
    this.#unsent += this.#sent || this.#unsent ? delta : delta.replace(/^\n\n/, '');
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
    if (!output || output === this.#sent) return undefined;
    // With nothing sent this may be a resumed run, whose answer can already hold text.
    return this.#sent && output.startsWith(this.#sent)
      ? { type: 'text', text: output.slice(this.#sent.length) }
      : { type: 'replace-text', text: output };
  }
}
