import { HandlerError, type Turn } from '@a2a-gateway/handler';
import type { Agent } from '../agents/agent.ts';
import { DaemonError } from '../daemon-error.ts';
import { conversationKey, derivedId } from '../log/ids.ts';
import type { Assignment } from './assignment.ts';
import { loadHistory } from './history.ts';

export interface PreparedTurn {
  agent: Agent;
  turn: Turn<unknown>;
}

/** An agent that was made inactive still finishes, and can still stop, what it has started. */
async function findAgent(assignment: Assignment): Promise<Agent> {
  const { task, services } = assignment;
  const { agentId, handler } = task.state.request;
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

/** Builds what a handler is given. It throws a `HandlerError` when the agent can no longer be used. */
export async function prepareTurn(
  assignment: Assignment,
  signal: AbortSignal,
  traceparent?: string,
): Promise<PreparedTurn> {
  const agent = await findAgent(assignment);
  if (agent.backend.problem !== undefined) throw new HandlerError(agent.backend.problem);
  const { ref, state } = assignment.task;
  const { request, run } = state;
  const key = conversationKey(ref.partition, request);
  const turn: Turn<unknown> = {
    // The time of acceptance keeps apart two tasks that had one id, the first since deleted.
    id: derivedId([ref.partition, ref.taskId, state.changes[0]?.at, run.turn]),
    mode: request.mode,
    config: agent.backend.config,
    parts: run.input,
    history: await loadHistory(assignment, agent, key),
    systemPrompt: request.systemPrompt ?? agent.policy.systemPrompt,
    reply: state.lastReply,
    conversationKey: key,
    traceparent: traceparent ?? request.traceparent,
    signal,
  };
  return { agent, turn };
}
