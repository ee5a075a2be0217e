import type { Subscription, TaskUpdate, TaskView } from '@a2a-gateway/engine';
import { isFinal } from '@a2a-gateway/engine';
import type { EventStream } from '@a2a-gateway/gateway-core';
import type { Reader } from './reader.ts';
import type { Writer } from './wire/writer.ts';

/** Takes a stream's events as JSON text. */
export type Sink = Pick<EventStream, 'send' | 'end' | 'onClose'>;

/** The text around each event, such as a JSON-RPC response. */
export interface Envelope {
  before: string;
  after: string;
}

export interface TaskStreamOptions {
  writer: Writer;
  /** The stream of a send ends when the task needs input. A subscription stays open. */
  endsAtPause: boolean | (() => boolean);
  historyLength?: number;
  reader?: Reader;
}

const emptyText = '"text":""';

/** An operation's result when it is a stream: the task, then its updates. */
export class TaskStream {
  readonly #subscription: Subscription;
  readonly #options: TaskStreamOptions;

  constructor(subscription: Subscription, options: TaskStreamOptions) {
    this.#subscription = subscription;
    this.#options = options;
  }

  /** If `open` throws, or the reader leaves, only the subscription ends. The task goes on. */
  pipe(open: () => Sink, envelope: Envelope = { before: '', after: '' }): void {
    try {
      this.#relay(open(), envelope);
    } catch (error) {
      this.#subscription.close();
      throw error;
    }
  }

  #relay(sink: Sink, { before, after }: Envelope): void {
    const subscription = this.#subscription;
    const { writer, endsAtPause, historyLength, reader: { keepsLastChunk, isAdk } = {} } = this.#options;
    const frame = (event: object): string => before + JSON.stringify(event) + after;
    const endsAt = ({ status }: TaskView): boolean =>
      isFinal(status) ||
      (status === 'input-required' && (typeof endsAtPause === 'function' ? endsAtPause() : endsAtPause));
    const { notice } = subscription;
    let task = subscription.snapshot;
    let hasAnswer = task.answer !== '';

    // Tokens are nearly all of the traffic, so their frame is built once.
    const token = frame(writer.answerEvent(task, '', { append: true }));
    const textEnd = token.lastIndexOf(emptyText) + emptyText.length;
    const [tokenStart, tokenEnd] = [token.slice(0, textEnd - 2), token.slice(textEnd)];

    function closeAnswer(): void {
      const text = keepsLastChunk ? task.answer : '';
      sink.send(frame(writer.answerEvent(task, text, { append: !keepsLastChunk, lastChunk: true })));
    }

    function relay(update: TaskUpdate): void {
      switch (update.type) {
        case 'text':
          // Clients drop an append to an artifact that they have not seen. ADK's task opens with an empty one.
          if (hasAnswer || isAdk) sink.send(tokenStart + JSON.stringify(update.text) + tokenEnd);
          else sink.send(frame(writer.answerEvent(task, update.text, {})));
          hasAnswer = true;
          break;
        case 'replace':
          // ADK would show it as an answer, and then the last piece as another.
          if (!isAdk) sink.send(frame(writer.answerEvent(task, update.answer, {})));
          hasAnswer = true;
          break;
        case 'artifact':
          sink.send(frame(writer.artifactEvent(task, update.artifact)));
          break;
        case 'progress':
          if (task.status === 'working') sink.send(frame(writer.progressEvent(task, update.progress)));
          break;
        case 'status':
          task = update.task;
          if (hasAnswer && isFinal(task.status)) closeAnswer();
          sink.send(frame(writer.statusEvent(task, { final: endsAt(task), isAdk })));
          if (endsAt(task)) sink.end();
      }
    }

    sink.onClose(() => subscription.close());
    sink.send(frame(writer.taskEvent(task, { historyLength, notice, isAdk, streams: !endsAt(task) })));
    if (endsAt(task)) {
      // ADK would ask its user twice.
      if (!isAdk) sink.send(frame(writer.statusEvent(task, { final: true, notice })));
      sink.end();
    } else {
      subscription.listen(relay, () => sink.end());
    }
  }
}
