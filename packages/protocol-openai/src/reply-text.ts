import { rule } from './notices.ts';

/** Turns a task's answer, which an agent may revise, into a reply's text, which can only grow. Each call gives what to add. */
export class ReplyText {
  /** What the reader has of the answer, from this reply and earlier ones. */
  #shown: string;
  /** The whole answer, while it does not begin with what was shown. */
  #revised: string | undefined;
  #isEmpty = true;

  constructor(shownEarlier: string) {
    this.#shown = shownEarlier;
  }

  append(text: string): string {
    if (this.#revised !== undefined) {
      this.#revised += text;
      return '';
    }
    this.#shown += text;
    return this.#add(text);
  }

  replace(answer: string): string {
    this.#revised = answer.startsWith(this.#shown) ? undefined : answer;
    return this.#revised === undefined ? this.append(answer.slice(this.#shown.length)) : '';
  }

  end(closing: string): string {
    const answer = this.#revised === undefined ? '' : this.#settle(this.#revised);
    return answer + (closing && (this.#isEmpty ? closing : rule + closing));
  }

  #settle(answer: string): string {
    if (answer.startsWith(this.#shown)) return this.replace(answer);
    if (this.#isEmpty) return this.#add(answer);
    // Hermes ends by dropping what it said on the way, which leaves nothing new to show.
    if (answer.trim() && this.#shown.trimEnd().endsWith(answer.trim())) return '';
    return `${rule}**Revised answer.**\n\n${answer}`;
  }

  #add(text: string): string {
    this.#isEmpty &&= text === '';
    return text;
  }
}
