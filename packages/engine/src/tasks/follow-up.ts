import type { Part } from '@a2a-gateway/handler';
import { type Access, refuseApprover, requireMayApprove } from '../access.ts';
import type { Agent } from '../agents/agent.ts';
import { defaultPolicy } from '../agents/resolve-policy.ts';
import { DaemonError } from '../daemon-error.ts';
import type { TaskLimits } from '../limits.ts';
import type { TaskEvent, TaskMessage, TaskPause } from '../log/task-event.ts';
import { isFinished, type TaskState } from '../log/task-state.ts';
import { deletedReason } from '../work/find-agent.ts';
import { pauseEvents, toTaskPause } from '../work/pause-events.ts';
import { type ApprovalAnswer, dataAnswers, howToAnswer, ownParts, parseApprovalAnswer } from './approval-answer.ts';
import { describeRequest } from './describe-request.ts';
import { checkAccepted } from './send-request.ts';

/** A `notice` says why a message left the task as it was. */
export interface FollowUpOutcome {
  events: TaskEvent[];
  notice?: string;
}

interface FollowUp {
  access: Access;
  message: TaskMessage;
  contextId: string | undefined;
  questionId: string | undefined;
  accepts: readonly string[];
  /** The agent as it is now. A rule that it gained since the task began applies too; one that it lost still does. */
  agent: Agent | undefined;
  isDeleted: boolean;
  limits: TaskLimits;
}

function refuse(message: string): never {
  throw new DaemonError('message-refused', message);
}

function refuseStale(state: TaskState, id: string | undefined): never {
  const past = state.decisions.findLast(({ approvalId }) => id === undefined || approvalId === id);
  const { pause } = state.current;
  const fate = past?.outcome === 'lapsed' ? 'has lapsed' : `was already ${past?.outcome}`;
  const cause = past ? `Approval ${past.approvalId} ${fate}.` : 'This task has no approval with that id.';
  refuse(
    pause?.kind === 'approval'
      ? `${cause} The task now waits for approval ${pause.id}; read it before you answer.`
      : cause,
  );
}

/** An inactive agent finishes what it has started, and starts nothing more. */
function requireActive(agent: Agent | undefined): void {
  if (agent?.active === false) refuse('The agent is inactive. An operator can set its status to active.');
}

function isStrict(state: TaskState, agent: Agent | undefined): boolean {
  return state.request.strictApproval === true || agent?.policy.strictApproval === true;
}

function isGated(state: TaskState, agent: Agent | undefined): boolean {
  return state.request.gated || agent?.policy.requireApproval === true;
}

/** A key counts as its maker, who could otherwise make one to approve their own task. */
function isSender({ request }: TaskState, { principal }: Access, strict: boolean): boolean {
  const senders = strict && request.issuedBy !== undefined ? [request.caller, request.issuedBy] : [request.caller];
  return senders.some((sender) => sender === principal.subject || sender === principal.issuedBy);
}

function checkApprover(state: TaskState, access: Access, agent: Agent | undefined): void {
  if (!state.request.separateApprover && !agent?.policy.separateApprover && !agent?.policy.requireApproval) return;
  if (access.principal.role === 'caller' || isSender(state, access, isStrict(state, agent))) {
    throw new DaemonError(
      'forbidden',
      'This needs an approver, operator or admin other than the one who sent the task.',
    );
  }
}

function answerApproval(
  state: TaskState,
  pause: TaskPause & { kind: 'approval' },
  { access, message, agent, limits }: FollowUp,
  answer: ApprovalAnswer | undefined,
): FollowUpOutcome {
  if (!answer)
    return { events: [], notice: `That is not an answer, so the task still waits. ${howToAnswer(pause.id)}` };
  const { id, approved, reason } = answer;
  if (reason !== undefined && reason.length > limits.reasonLength) {
    const field = 'approval.reason';
    throw new DaemonError('invalid-request', `${field} must be at most ${limits.reasonLength} characters.`, { field });
  }
  if (id !== undefined && id !== pause.id) refuseStale(state, id);
  if (Date.now() >= pause.expiresAt) refuse(`Approval ${pause.id} has lapsed.`);
  if (approved) requireMayApprove(access);
  if (approved) checkApprover(state, access, agent);
  if (approved && pause.handlerId === undefined && !state.held) requireActive(agent);
  // A bare "yes" may have been meant for an earlier pause.
  if (approved && id === undefined && state.changes.filter((change) => change.pause).length > 1) {
    return { events: [], notice: `This task has paused before, so approving needs the id. ${howToAnswer(pause.id)}` };
  }
  // The reason for a denial reaches the agent, so it would be a way around the gate.
  const isUnapproved =
    pause.handlerId !== undefined && isGated(state, agent) && isStrict(state, agent) && isSender(state, access, true);
  return { events: [{ type: 'answered', message, approved, reason: isUnapproved ? undefined : reason }] };
}

/** Puts the answer to the agent's question behind a gate of its own. */
function holdAnswer(state: TaskState, question: readonly Part[], { message, agent }: FollowUp): TaskEvent[] {
  const policy = agent?.policy ?? defaultPolicy;
  const description = `${message.sender} asks to send this answer to ${agent?.name ?? state.request.agentId}.`;
  const action = describeRequest({ message, history: [{ role: 'agent', parts: [...question] }] });
  const gate = toTaskPause({ kind: 'approval', description, action }, policy);
  return pauseEvents({ type: 'answer-held', message, gate }, gate, policy, state.pushes);
}

function converse(state: TaskState, followUp: FollowUp): TaskEvent[] {
  const { access, message, accepts, agent, isDeleted } = followUp;
  const { pause } = state.current;
  refuseApprover(access, 'send messages');
  if (access.principal.role !== 'admin' && access.principal.subject !== state.request.caller) {
    throw new DaemonError('forbidden', 'Only the one who sent this task may send it more messages.');
  }
  checkAccepted(message.parts, accepts);
  if (pause?.kind === 'question' && isGated(state, agent) && isStrict(state, agent))
    return holdAnswer(state, pause.parts, followUp);
  if (pause) return [{ type: 'answered', message }];
  if (isDeleted) refuse(`${deletedReason(state.request.agentId)} Its run can finish, but takes no more messages.`);
  requireActive(agent);
  if (isGated(state, agent))
    refuse('This agent needs approval for each request. Send a new task, with only the contextId.');
  return [{ type: 'follow-up', message }];
}

export function isRetry(state: TaskState, { id, sender, parts }: Omit<TaskMessage, 'at'>): boolean {
  const isSame = (earlier: TaskMessage): boolean => JSON.stringify(earlier.parts) === JSON.stringify(parts);
  return state.messages.some((earlier) => earlier.id === id && earlier.sender === sender && isSame(earlier));
}

/** Decides what a message to an existing task means: an answer, the next turn, a retry, or a refusal. */
export function decideFollowUp(state: TaskState, followUp: FollowUp): FollowUpOutcome {
  const { message, contextId, questionId, limits } = followUp;
  const { status, pause } = state.current;
  if (contextId !== undefined && contextId !== state.request.contextId) {
    const field = 'message.contextId';
    throw new DaemonError('invalid-request', `${field} is not the context of that task. Leave it out.`, { field });
  }
  if (isRetry(state, message)) return { events: [] };
  if (isFinished(state)) {
    const hint = 'To continue the conversation, send the message with only its contextId and no taskId.';
    throw new DaemonError('task-finished', `The task is ${status} and takes no more messages. ${hint}`);
  }
  if (questionId !== undefined && (pause?.kind !== 'question' || pause.id !== questionId))
    refuse('The task is not waiting at that question. Read it before you answer.');
  const said = ownParts(message);
  const answer = parseApprovalAnswer(said);
  if (pause?.kind === 'approval') return answerApproval(state, pause, followUp, answer);
  // A late answer must not reach the model as if it were an instruction.
  const [stray] = dataAnswers(said);
  if (stray) refuseStale(state, stray.id);
  const isLate = pause
    ? state.decisions.some(({ approvalId }) => approvalId === answer?.id)
    : state.decisions.length > 0;
  if (answer && (isLate || (!pause && answer.id !== undefined))) refuseStale(state, answer.id);
  if (state.messages.length >= limits.messagesPerTask) {
    refuse(
      `The task has reached its limit of ${limits.messagesPerTask} messages. Send a new task, with only the contextId.`,
    );
  }
  return { events: converse(state, followUp) };
}
