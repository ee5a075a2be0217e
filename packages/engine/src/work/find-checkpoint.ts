import { HandlerError, type Json } from '@a2a-gateway/handler';
import { withDeadline } from '../deadline.ts';
import type { Run } from '../log/task-state.ts';
import type { Assignment } from './assignment.ts';
import type { PreparedTurn } from './prepare-turn.ts';
import { asStored } from './stream-reader.ts';

/** Backends forget an idempotency key after about a day, and would then start the run again. */
const maxRecoveryAgeMs = 23 * 3_600_000;

async function recover({ task, services }: Assignment, { agent, turn }: PreparedTurn): Promise<unknown> {
  const { run, current } = task.state;
  if (!run.recoverable || Date.now() - current.at > maxRecoveryAgeMs) return undefined;
  const ms = services.timing.callMs;
  const late = (): Error =>
    new HandlerError(`The run could not be found again within ${ms / 1000} s. It may have started.`);
  return withDeadline({ ms, signal: turn.signal, late }, (signal) => agent.handler.recover?.({ ...turn, signal }));
}

/** Where to resume a run that another process started. It gives nothing if this replica has lost the task meanwhile. */
export async function findCheckpoint(assignment: Assignment, prepared: PreparedTurn): Promise<Run['checkpoint']> {
  const { task } = assignment;
  if (task.state.run.checkpoint) return task.state.run.checkpoint;
  if (prepared.turn.mode === 'chat')
    throw new HandlerError('The gateway lost its connection to this chat, which cannot be rejoined. Send it again.');
  const found = await recover(assignment, prepared);
  if (found === undefined) {
    throw new HandlerError(
      "The gateway stopped before the run's id was stored, so the run cannot be followed. It may have started; check before sending again.",
    );
  }
  // The run is followed from its start.
  if (task.state.run.text) task.stage({ type: 'replace-text', text: '' });
  const checkpoint = asStored(found as Json);
  await assignment.commit(() => [{ type: 'checkpoint', checkpoint }]);
  return task.state.run.checkpoint;
}
