import { applyEvent, fold } from '../log/fold.ts';
import type { ProvisionalEvent } from '../log/task-event.ts';
import type { TaskState } from '../log/task-state.ts';

/** A draft that has grown past either is worth an entry. */
const maxWaitingEvents = 500;
const maxWaitingLength = 64_000;

/** The events that an owner has shown and not yet stored. Adding one costs the same however many wait. */
export class Draft {
  #events: ProvisionalEvent[] = [];
  /** Events before this index are being written, so later text may not be joined to them. */
  #sealed = 0;
  /** The stored state with the events, all but `text`, which is what came since. */
  #folded: { stored: TaskState; state: TaskState; text: string } | undefined;
  #textLength = 0;
  #hasNews = false;

  /** Whether it is only a little text, with the checkpoints that mark how far that goes. A crash may lose those. */
  get canWait(): boolean {
    return !this.#hasNews && this.#textLength <= maxWaitingLength && this.#events.length <= maxWaitingEvents;
  }

  get events(): readonly ProvisionalEvent[] {
    return this.#events;
  }

  over(stored: TaskState): TaskState {
    if (this.#events.length === 0) return stored;
    if (this.#folded?.stored !== stored) this.#folded = { stored, state: fold(stored, this.#events), text: '' };
    const folded = this.#folded;
    if (folded.text) folded.state = applyEvent(folded.state, { type: 'text', text: folded.text });
    folded.text = '';
    return folded.state;
  }

  addText(text: string): void {
    const last = this.#events.length > this.#sealed ? this.#events.at(-1) : undefined;
    if (last?.type === 'text') last.text += text;
    else this.#events.push({ type: 'text', text });
    if (this.#folded) this.#folded.text += text;
    this.#textLength += text.length;
  }

  /** It throws, and adds nothing, if the event is illegal. */
  add(stored: TaskState, event: ProvisionalEvent): void {
    this.#folded = { stored, state: applyEvent(this.over(stored), event), text: '' };
    this.#weigh(event, this.#events.at(-1));
    this.#events.push(event);
  }

  /** Marks the events so far as being written. */
  seal(): void {
    this.#sealed = this.#events.length;
  }

  /** Keeps only these, once an entry has been stored or the rest are given up. */
  keep(events: readonly ProvisionalEvent[]): void {
    this.#events = [...events];
    this.#sealed = 0;
    this.#folded = undefined;
    this.#textLength = 0;
    this.#hasNews = false;
    for (const [index, event] of events.entries()) this.#weigh(event, events[index - 1]);
  }

  #weigh(event: ProvisionalEvent, before: ProvisionalEvent | undefined): void {
    if (event.type === 'text') this.#textLength += event.text.length;
    else this.#hasNews ||= event.type !== 'checkpoint' || before?.type !== 'text';
  }
}
