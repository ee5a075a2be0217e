import { randomUUID } from 'node:crypto';
import { type AgentEvent, HandlerError, type Part, type Reply, type Turn } from '@a2a-gateway/handler';
import { TaskState } from '@a2a-js/sdk';
import type { A2AConfig } from './config.ts';
import { followTask, isPassing } from './follow-task.ts';
import { fingerprintOf, pauseOf, toReplyParts } from './pauses.ts';
import { RemoteAgent, RemoteRefusal, Silence } from './remote-agent.ts';
import { type RemoteCheckpoint, RemoteTask } from './remote-task.ts';

type Events = AsyncGenerator<AgentEvent<RemoteCheckpoint>>;

const taskIdGraceMs = 3000;
const shortCallSeconds = 30;
const nothingToCancel = ['TASK_NOT_FOUND', 'TASK_NOT_CANCELABLE', 'UNSUPPORTED_OPERATION'];

export function start(turn: Turn<A2AConfig>): Events {
  const task = new RemoteTask(turn.config);
  return cancelOnSilence(turn, task, sendAndFollow(turn, task));
}

export function resume(turn: Turn<A2AConfig>, checkpoint: RemoteCheckpoint): Events {
  const task = new RemoteTask(turn.config, checkpoint);
  return cancelOnSilence(turn, task, followTask(new RemoteAgent(turn), task, checkpoint.taskId, turn.signal));
}

async function* sendAndFollow(turn: Turn<A2AConfig>, task: RemoteTask): Events {
  turn.signal.throwIfAborted();
  // Hanging up before the task's id arrives would leave a remote task that nobody can cancel.
  const stop = new AbortController();
  const onAbort = (): void => {
    setTimeout(() => stop.abort(turn.signal.reason), task.checkpoint ? 0 : taskIdGraceMs).unref();
  };
  turn.signal.addEventListener('abort', onAbort, { once: true });
  const agent = new RemoteAgent({ ...turn, signal: stop.signal });
  // A2A has no field for a system prompt.
  const preface: Part[] = turn.systemPrompt ? [{ type: 'text', text: turn.systemPrompt }] : [];
  try {
    for await (const update of agent.start({ name: 'start', parts: [...preface, ...turn.parts] })) {
      yield* task.apply(update);
      if (task.settled) return;
      turn.signal.throwIfAborted();
    }
  } catch (error) {
    if (!task.checkpoint || !isPassing(error)) throw error;
  }
  if (!task.checkpoint) throw new HandlerError('The remote agent closed its stream without a task or a message.');
  yield* followTask(agent, task, task.checkpoint.taskId, turn.signal);
}

async function* cancelOnSilence(turn: Turn<A2AConfig>, task: RemoteTask, events: Events): Events {
  try {
    yield* events;
  } catch (error) {
    if (error instanceof Silence && task.checkpoint) await cancel(turn, task.checkpoint).catch(() => {});
    throw error;
  }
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
  const agent = forShortCalls(turn.config, turn.traceparent);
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
export async function checkHealth(config: A2AConfig): Promise<void> {
  try {
    await forShortCalls(config).getTask(randomUUID());
  } catch (error) {
    if (!(error instanceof RemoteRefusal)) throw error;
  }
}

/** Has its own signal, as the turn's may be aborted already. */
function forShortCalls(config: A2AConfig, traceparent?: string): RemoteAgent {
  return new RemoteAgent({
    id: '',
    conversationKey: '',
    config: { ...config, a2a_remote_timeout: shortCallSeconds },
    signal: new AbortController().signal,
    traceparent,
  });
}
