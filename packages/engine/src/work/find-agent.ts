import { HandlerError } from '@a2a-gateway/handler';
import type { Agent } from '../agents/agent.ts';
import { DaemonError } from '../daemon-error.ts';
import type { BackendRef, TaskRequest } from '../log/task-event.ts';
import type { TaskState } from '../log/task-state.ts';
import type { Assignment } from './assignment.ts';

/** Whether this is the agent that accepted the task, and not a later one with its id. */
export function isSameAgent({ agentCreatedAt }: TaskRequest, agent: Agent | undefined): agent is Agent {
  return agent !== undefined && (!agentCreatedAt || agentCreatedAt === agent.createdAt?.getTime());
}

export function deletedReason(agentId: string): string {
  return `The agent "${agentId}" was removed while the task was open.`;
}

/** Gives the error for an agent that cannot be used, since a retired backend may still serve. */
async function lookUp(
  assignment: Assignment,
  find: () => Promise<Agent | undefined>,
): Promise<Agent | HandlerError | undefined> {
  return assignment.persist(find).catch((error: unknown) => {
    if (DaemonError.is(error)) return new HandlerError(error.message);
    throw error;
  });
}

function checked({ agentId, handler }: TaskRequest, agent: Agent | HandlerError | undefined): Agent {
  if (agent instanceof Error) throw agent;
  if (!agent) throw new HandlerError(deletedReason(agentId));
  if (agent.handler.name === handler) return agent;
  throw new HandlerError(
    `The agent "${agentId}" was changed from ${handler} to ${agent.handler.name} while the task was open.`,
  );
}

/** The agent as it is now, for a turn that has not started. One that was made inactive still serves its open tasks. */
export async function currentAgent(assignment: Assignment, { request }: TaskState, fresh: boolean): Promise<Agent> {
  const { task, services } = assignment;
  const find = async (): Promise<Agent | undefined> => {
    const cached = await services.agents.find(task.ref.partition, request.agentId, { fresh });
    if (isSameAgent(request, cached)) return cached;
    const agent = await services.agents.find(task.ref.partition, request.agentId, { fresh: true });
    return isSameAgent(request, agent) ? agent : undefined;
  };
  return checked(request, await lookUp(assignment, find));
}

/**
 * The agent with the backend that a run was sent to: with today's secrets while the agent still has that backend, and
 * otherwise with those that it had there last.
 */
export async function agentAt(assignment: Assignment, state: TaskState, ref: BackendRef | undefined): Promise<Agent> {
  if (!ref) return currentAgent(assignment, state, true);
  const { agents } = assignment.services;
  const { partition } = assignment.task.ref;
  const { agentId } = state.request;
  const finders = [
    () => agents.find(partition, agentId, { fresh: true }),
    () => agents.findRetired(partition, agentId, ref.digest),
  ];
  let problem: string | undefined;
  for (const find of finders) {
    const agent = await lookUp(assignment, find);
    if (agent instanceof Error) problem ??= agent.message;
    if (!agent || agent instanceof Error) continue;
    const backend = agent.backends.find(({ digest }) => digest === ref.digest);
    if (backend && backend.problem === undefined) return { ...agent, backend };
    problem ??= backend?.problem;
  }
  throw new HandlerError(
    problem ??
      `The backend of this run can no longer be reached: the agent "${agentId}" has no settings for it any more.`,
  );
}
