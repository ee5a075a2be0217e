import { randomUUID } from 'node:crypto';
import { type AgentEvent, HandlerError, type Part, type Reply, type Turn } from '@a2a-gateway/handler';
import { TaskState } from '@a2a-js/sdk';
import type { A2AConfig } from './config.ts';
import { followTask, isPassing } from './follow-task.ts';
import { rethrowUnsent } from './guarded-fetch.ts';
import { relayedParts } from './parts.ts';
import { fingerprintOf, pauseOf, toReplyParts } from './pauses.ts';
import { allowedReferences } from './references.ts';
import { RemoteAgent, RemoteRefusal } from './remote-agent.ts';
import { type RemoteCheckpoint, RemoteTask } from './remote-task.ts';

type Events = AsyncGenerator<AgentEvent<RemoteCheckpoint>>;

const healthTimeoutSeconds = 30;
const nothingToCancel = ['TASK_NOT_FOUND', 'TASK_NOT_CANCELABLE', 'UNSUPPORTED_OPERATION'];

export function resume(turn: Turn<A2AConfig>, checkpoint: RemoteCheckpoint): Events {
  return followTask(new RemoteAgent(turn), new RemoteTask(turn.config, checkpoint), checkpoint.taskId, turn.signal);
}

export async function* start(turn: Turn<A2AConfig>): Events {
  const task = new RemoteTask(turn.config);
  const agent = new RemoteAgent(turn);
  // A2A has no field for a system prompt.
  const preface: Part[] = turn.systemPrompt ? [{ type: 'text', text: turn.systemPrompt }] : [];
  const referenceTaskIds = await allowedReferences(agent, turn.referenceTaskIds).catch(rethrowUnsent);
  const { metadata, extensions } = turn;
  const parts = relayedParts([...preface, ...turn.parts]);
  const message = { name: 'start', parts, metadata, extensions, referenceTaskIds };
  try {
    for await (const update of agent.start(message)) {
      yield* task.apply(update);
      if (task.settled) return;
    }
  } catch (error) {
    if (!task.checkpoint || !isPassing(error)) throw error;
  }
  if (!task.checkpoint) throw new HandlerError('The remote agent closed its stream without a task or a message.');
  yield* followTask(agent, task, task.checkpoint.taskId, turn.signal);
}

export async function answer(
  turn: Turn<A2AConfig>,
  checkpoint: RemoteCheckpoint,
  reply: Reply,
): Promise<RemoteCheckpoint> {
  const agent = new RemoteAgent(turn);
  const { taskId, contextId, replies = 0 } = checkpoint;
  const findPause = async (): Promise<string | undefined> => {
    const { status } = await agent.getTask(taskId);
    return status && pauseOf(status)?.id === reply.pauseId ? fingerprintOf(status) : undefined;
  };
  const lapsed = reply.kind === 'approval' && reply.lapsed;
  try {
    const answered = await findPause();
    // The pause has lapsed or been answered at the remote, and this reply is not for the next one.
    if (!answered) return checkpoint;
    const message = { name: `reply ${replies} ${answered}`, parts: toReplyParts(reply), taskId, contextId };
    await agent.send(message).catch(async (error: unknown) => {
      if (!(error instanceof RemoteRefusal) || (!lapsed && (await findPause()))) throw error;
    });
    return { ...checkpoint, replies: replies + 1, answered };
  } catch (error) {
    // A reply is delivered at most once, so the task cannot go back in the queue.
    throw isPassing(error) ? new HandlerError(error.message, { code: 'unreachable' }) : error;
  }
}

export async function cancel(turn: Turn<A2AConfig>, { taskId }: RemoteCheckpoint): Promise<void> {
  const agent = new RemoteAgent(turn);
  try {
    await agent.cancel(taskId);
  } catch (error) {
    if (!(error instanceof RemoteRefusal)) throw error;
    if (nothingToCancel.includes(error.reason)) return;
    // Some agents refuse to cancel a finished task with a general error.
    const state = (await agent.getTask(taskId)).status?.state;
    if (state === TaskState.TASK_STATE_SUBMITTED || state === TaskState.TASK_STATE_WORKING) throw error;
  }
}

/** A card is public, so only a call shows whether the token is accepted. Any A2A error means that it was. */
export async function checkHealth(settings: A2AConfig): Promise<void> {
  const config = { ...settings, a2a_remote_timeout: Math.min(settings.a2a_remote_timeout, healthTimeoutSeconds) };
  const agent = new RemoteAgent({ id: '', conversationKey: '', config, signal: new AbortController().signal });
  try {
    await agent.getTask(randomUUID());
  } catch (error) {
    if (!(error instanceof RemoteRefusal)) throw error;
  }
}
