import { HandlerError, type Json, type Reply } from '@a2a-gateway/handler';
import type { DueReply } from '../log/task-event.ts';
import type { Assignment } from './assignment.ts';
import { failTask } from './fail-task.ts';
import { prepareTurn } from './prepare-turn.ts';
import { asStored } from './stream-reader.ts';

/** Lets an approval given at the last moment through. Handlers leave a longer margin than this. */
const lateDeliveryMs = 1_000;

/** A backend that has given up on one request could take a late approval for its next. */
function stillValid(assignment: Assignment, { reply, expiresAt = Number.POSITIVE_INFINITY }: DueReply): Reply {
  if (reply.kind !== 'approval' || !reply.approved || Date.now() <= expiresAt + lateDeliveryMs) return reply;
  const detail = 'The approval could not be delivered before it expired, so the action was denied.';
  assignment.task.stage({ type: 'progress', progress: { kind: 'note', detail }, at: Date.now() });
  return { kind: 'approval', pauseId: reply.pauseId, approved: false, lapsed: true };
}

async function deliver(assignment: Assignment): Promise<void> {
  const { task } = assignment;
  const { agent, turn } = await prepareTurn(assignment, assignment.signal);
  const { handler } = agent;
  if (!handler.answer) return assignment.commitIfOpen(({ dueReply }) => (dueReply ? [{ type: 'next-turn' }] : []));
  if (!task.state.run.checkpoint)
    throw new HandlerError(`The ${handler.name} handler paused without a checkpoint to answer.`);

  let due: DueReply | undefined;
  await assignment.commitIfOpen(({ dueReply }) => {
    due = dueReply ?? due;
    return dueReply ? [{ type: 'delivering' }] : [];
  });
  if (!task.takeIntent('delivering') || !due) return;
  const reply = stillValid(assignment, due);
  const checkpoint = await handler.answer({ ...turn, reply }, task.state.run.checkpoint?.value, reply);
  if (checkpoint === undefined || assignment.signal.aborted) return;
  task.stage({ type: 'checkpoint', checkpoint: asStored(checkpoint as Json) });
  task.flush();
}

/** Hands the reply to a pause to the backend, at most once. */
export function deliverReply(assignment: Assignment): Promise<void> {
  return deliver(assignment).catch((error: unknown) => failTask(assignment, error));
}
