import { HandlerError, type Json, type Reply } from '@a2a-gateway/handler';
import { withDeadline } from '../deadline.ts';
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

async function deliver(assignment: Assignment, signal: AbortSignal): Promise<void> {
  const { task, services } = assignment;
  const { agent, turn } = await prepareTurn(assignment);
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
  const ms = services.timing.callMs;
  const late = (): Error =>
    new HandlerError(
      `The agent did not take the reply within ${ms / 1000} s. It may have acted on it; check before sending again.`,
    );
  const next = await withDeadline({ ms, signal, late }, (calling) =>
    handler.answer?.({ ...turn, reply, signal: calling }, task.state.run.checkpoint?.value, reply),
  );
  if (next === undefined) return;
  // Stored before `resume` is called, or a crash would resume from before the reply.
  const checkpoint = asStored(next as Json);
  await assignment.commit(() => [{ type: 'checkpoint', checkpoint }]);
}

/** Hands the reply to a pause to the backend, at most once. `signal` ends the wait for the handler. */
export function deliverReply(assignment: Assignment, signal: AbortSignal): Promise<void> {
  return deliver(assignment, signal).catch((error: unknown) => failTask(assignment, error));
}
