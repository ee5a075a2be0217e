import { HandlerError, type Turn } from '@a2a-gateway/handler';
import type { Agent } from '../agents/agent.ts';
import { DaemonError } from '../daemon-error.ts';
import { conversationKey, derivedId } from '../log/ids.ts';
import type { TaskEvent } from '../log/task-event.ts';
import type { TaskState } from '../log/task-state.ts';
import type { Assignment } from './assignment.ts';
import { loadHistory } from './history.ts';

export interface PreparedTurn {
  agent: Agent;
  turn: Turn<unknown>;
}

const mediaType = /^[\w*]{1,20}(\/[\w.+*-]{1,80})?$/;

/** An agent that was made inactive still finishes, and can still stop, what it has started. */
async function findAgent(assignment: Assignment, state: TaskState): Promise<Agent> {
  const { task, services } = assignment;
  const { agentId, handler } = state.request;
  const agent = await assignment
    .persist(() => services.agents.find(task.ref.partition, agentId))
    .catch((error: unknown) => {
      throw DaemonError.is(error) ? new HandlerError(error.message) : error;
    });
  if (!agent) throw new HandlerError(`The agent "${agentId}" was removed while the task was open.`);
  if (agent.handler.name !== handler) {
    throw new HandlerError(
      `The agent "${agentId}" was changed from ${handler} to ${agent.handler.name} while the task was open.`,
    );
  }
  return agent;
}

/** The intent to send a turn to this agent. */
export function startOn({ handler }: Agent): TaskEvent {
  return { type: 'started', recoverable: handler.recover ? true : undefined };
}

/** Under a gate, the handler gets nothing that the approver was not shown. The first release showed only the parts. */
function extrasOf({ request, run }: TaskState): Partial<Turn<unknown>> {
  const { extras, acceptedOutputModes } = run.origin;
  if (request.gated && request.callerRole === undefined) return {};
  return {
    metadata: extras?.metadata,
    extensions: extras?.extensions,
    referenceTaskIds: extras?.referenceTaskIds,
    acceptedOutputModes: request.gated
      ? acceptedOutputModes?.filter((mode) => mediaType.test(mode))
      : acceptedOutputModes,
  };
}

/** Builds what a handler is given. It throws a `HandlerError` when the agent can no longer be used. */
export async function prepareTurn(
  assignment: Assignment,
  options: { signal?: AbortSignal; traceparent?: string; state?: TaskState } = {},
): Promise<PreparedTurn> {
  const { ref } = assignment.task;
  const { signal = assignment.signal, traceparent, state = assignment.task.state } = options;
  const agent = await findAgent(assignment, state);
  if (agent.backend.problem !== undefined) throw new HandlerError(agent.backend.problem);
  const { request, run } = state;
  const key = conversationKey(ref.partition, request);
  const turn: Turn<unknown> = {
    // The time of acceptance keeps apart two tasks that had one id, the first since deleted.
    id: derivedId([ref.partition, ref.taskId, state.changes[0]?.at, run.turn]),
    mode: request.mode,
    config: agent.backend.config,
    partition: ref.partition,
    caller: { subject: request.caller, role: request.callerRole ?? 'caller' },
    agentId: request.agentId,
    taskId: ref.taskId,
    parts: run.input,
    ...extrasOf(state),
    history: await loadHistory(assignment, state, agent, key),
    systemPrompt: request.systemPrompt ?? agent.policy.systemPrompt,
    reply: state.lastReply,
    state: run.pauseState,
    conversationKey: key,
    traceparent: traceparent ?? request.traceparent,
    signal,
  };
  return { agent, turn };
}
