import type { Access } from '../access.ts';
import type { Agent } from '../agents/agent.ts';
import { DaemonError } from '../daemon-error.ts';
import type { TaskLimits } from '../limits.ts';
import type { TaskEvent, TaskMessage } from '../log/task-event.ts';
import type { TaskState } from '../log/task-state.ts';
import type { Rulebook } from '../rules/rulebook.ts';

/** A message to a task that exists, with all that decides what becomes of it. */
export interface FollowUp {
  access: Access;
  message: TaskMessage;
  contextId: string | undefined;
  questionId: string | undefined;
  accepts: readonly string[];
  /** The agent as it is now. A rule that it gained since the task began applies too; one that it lost still does. */
  agent: Agent | undefined;
  isDeleted: boolean;
  rulebook: Rulebook;
  limits: TaskLimits;
}

/** A `notice` says why a message left the task as it was. */
export interface FollowUpOutcome {
  events: TaskEvent[];
  notice?: string;
}

export function refuse(message: string): never {
  throw new DaemonError('message-refused', message);
}

/** An inactive agent finishes what it has started, and starts nothing more. */
export function requireActive(agent: Agent | undefined): void {
  if (agent?.active === false) refuse('The agent is inactive. An operator can set its status to active.');
}

export function isStrict(state: TaskState, agent: Agent | undefined): boolean {
  return state.request.strictApproval === true || agent?.policy.strictApproval === true;
}

export function isGated(state: TaskState, agent: Agent | undefined): boolean {
  return state.request.gated || agent?.policy.requireApproval === true;
}
