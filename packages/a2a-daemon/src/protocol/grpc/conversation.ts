import { DaemonError, isFinal, type Subscription, type TaskView } from '@a2a-gateway/engine';
import type { A2aCall } from '../call.ts';
import { readSend, send, streamOptions } from '../operations.ts';
import type { SendParams } from '../requests/requests.ts';
import { type Sink, TaskStream } from '../task-stream.ts';

/** A message that names no task and no context goes to the call's task, or once that has ended, to its context. */
async function sendAfter(call: A2aCall, params: SendParams, last: TaskView | undefined): Promise<Subscription> {
  const { message } = params;
  if (!last || message.taskId || message.contextId) return send(call, params);
  const sendTo = (ids: object): Promise<Subscription> => send(call, { ...params, message: { ...message, ...ids } });
  if (isFinal(last.status)) return sendTo({ contextId: last.contextId });
  return sendTo({ taskId: last.id }).catch((error: unknown) => {
    if (DaemonError.is(error, 'task-finished')) return sendTo({ contextId: last.contextId });
    throw error;
  });
}

/** One bidirectional call. It sends each message as it comes, and follows the task that the latest went to. */
export class Conversation {
  readonly #sink: Sink;
  #followed: Subscription | undefined;
  #isOpen = true;
  #expectsMore = true;

  constructor(sink: Sink) {
    this.#sink = sink;
    sink.onClose(() => {
      this.#isOpen = false;
      this.#followed?.close();
    });
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  async receive(call: A2aCall): Promise<void> {
    const params = readSend(call);
    const next = await sendAfter(call, params, this.#followed?.current());
    const options = await streamOptions(call, params, next.snapshot);
    const { snapshot, notice } = next;
    if (!this.#isOpen) return next.close();

    // The stream that is open already carries the task on, with no piece twice.
    if (snapshot.id === this.#followed?.snapshot.id) {
      next.close();
      if (notice) this.#sink.send(JSON.stringify(options.writer.statusEvent(snapshot, { final: false, notice })));
      return;
    }
    const previous = this.#followed;
    this.#followed = next;
    previous?.close();
    new TaskStream(next, { ...options, endsAtPause: () => !this.#expectsMore }).pipe(() => ({
      send: this.#sink.send,
      onClose() {},
      end: () => {
        // Only a shutdown ends the stream of an open task while more may come.
        if (this.#followed === next && !(this.#expectsMore && isFinal(next.current().status))) this.#sink.end();
      },
    }));
  }

  /** The client has sent its last message, so the call ends once nothing more can come of it. */
  finish(): void {
    this.#expectsMore = false;
    const status = this.#followed?.current().status;
    if (status !== 'submitted' && status !== 'working') this.#sink.end();
  }
}
