import { createHash, type Hash } from 'node:crypto';

/** The length and hash of a growing text, in place of the text. */
class Trace {
  length = 0;
  readonly #hash: Hash = createHash('sha256');

  add(text: string): void {
    this.length += text.length;
    // UTF-8 would change a surrogate pair that is split between two pieces.
    this.#hash.update(text, 'utf16le');
  }

  equals(other: Trace): boolean {
    return this.#hash.copy().digest().equals(other.#hash.copy().digest());
  }
}

/** Decides what of a changing answer goes to a reader that can only append. It holds none of the text. */
export class SentText {
  readonly #sent = new Trace();
  /** After a rewrite, the new answer until it is as long as what was sent. */
  #rewritten: Trace | undefined;
  #hasDiverged = false;

  /** Returns the text to send, which may be empty. */
  append(text: string): string {
    const extension = this.#hasDiverged ? '' : this.#skipSent(text);
    this.#sent.add(extension);
    return extension;
  }

  /** Returns the text to send, which may be empty. */
  replace(answer: string): string {
    this.#rewritten = new Trace();
    this.#hasDiverged = false;
    return this.append(answer);
  }

  #skipSent(text: string): string {
    const rewritten = this.#rewritten;
    if (!rewritten) return text;
    const behind = this.#sent.length - rewritten.length;
    rewritten.add(text.slice(0, behind));
    if (text.length < behind) return '';
    this.#rewritten = undefined;
    this.#hasDiverged = !rewritten.equals(this.#sent);
    return this.#hasDiverged ? '' : text.slice(behind);
  }
}
