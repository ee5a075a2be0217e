import type { TaskPause, TaskStatus, TaskUpdate, TaskView } from '@a2a-gateway/engine';
import { isFinal } from '@a2a-gateway/engine';
import { type Json, textOf } from '@a2a-gateway/handler';
import { SentText } from './sent-text.ts';

/** An event of `GET /{ep}/a2a_sse`, before the feed adds its time, number and partition. */
export type Frame = { type: string } & Record<string, unknown>;

export function stateName(status: TaskStatus): string {
  return status === 'input-required' ? 'input_required' : status;
}

export function describeApproval(pause: TaskPause & { kind: 'approval' }): Json {
  const { id, description, action, expiresAt } = pause;
  return { id, description, action, expiresAt: new Date(expiresAt).toISOString() };
}

function statusFrames({ id, status, pause, reason }: TaskView): Frame[] {
  if (status === 'submitted') return [];
  const frame: Frame = { type: 'task_status', task_id: id, state: stateName(status), reason };
  if (pause?.kind === 'approval') frame.approval = describeApproval(pause);
  if (pause?.kind === 'question') frame.question = textOf(pause.parts);
  return status === 'failed' ? [{ type: 'error', task_id: id, error: reason ?? 'The task failed.' }, frame] : [frame];
}

/** Turns the updates of any number of tasks into one listener's frames. */
export class FrameWriter {
  readonly #sent = new Map<string, SentText>();

  framesOf(taskId: string, update: TaskUpdate): Frame[] {
    if (update.type === 'status') {
      if (isFinal(update.task.status)) this.#sent.delete(taskId);
      return statusFrames(update.task);
    }
    if (update.type !== 'text' && update.type !== 'replace') return [];
    const sent = this.#sent.get(taskId) ?? new SentText();
    this.#sent.set(taskId, sent);
    const text = update.type === 'text' ? sent.append(update.text) : sent.replace(update.answer);
    return text ? [{ type: 'task_artifact', task_id: taskId, artifact: { type: 'text', text } }] : [];
  }
}
