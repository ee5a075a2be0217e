import type { TaskUpdate, TaskView } from '@a2a-gateway/engine';
import type { Progress } from '@a2a-gateway/handler';
import type { Followed } from './chat.ts';
import { type ChatError, failureOf } from './errors.ts';
import { closingOf } from './notices.ts';
import { ReplyText } from './reply-text.ts';

export interface Reply extends Followed {
  /** Where a person can decide on the task's approval. */
  link: string | undefined;
}

/** Exactly one of `end` and `fail` is called, last. */
export interface ReplyWriter {
  text(text: string): void;
  progress(progress: Progress): void;
  end(task: TaskView): void;
  fail(error: ChatError): void;
}

/** Follows a task to its next pause or its end. Closing the subscription sooner fails the reply, never the task. */
export function followReply({ subscription, shown, link }: Reply, writer: ReplyWriter): void {
  const text = new ReplyText(shown);
  let task = subscription.snapshot;
  const hasSettled = (): boolean => task.status !== 'submitted' && task.status !== 'working';

  function write(piece: string): void {
    if (piece) writer.text(piece);
  }

  function relay(update: TaskUpdate): void {
    if (hasSettled()) return;
    if (update.type === 'text') write(text.append(update.text));
    if (update.type === 'replace') write(text.replace(update.answer));
    if (update.type === 'progress') writer.progress(update.progress);
    if (update.type === 'status') task = update.task;
    if (hasSettled()) subscription.close();
  }

  function finish(): void {
    const failure = failureOf(task);
    if (failure) return void writer.fail(failure);
    write(text.end(closingOf(task, link)));
    writer.end(task);
  }

  write(text.replace(task.answer));
  if (hasSettled()) subscription.close();
  subscription.listen(relay, finish);
}

/** The same text at once, for a task that has settled. */
export function wholeReply({ shown, link }: Reply, task: TaskView): string {
  const text = new ReplyText(shown);
  return text.replace(task.answer) + text.end(closingOf(task, link));
}
