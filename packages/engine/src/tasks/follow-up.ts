import type { Part } from '@a2a-gateway/handler';
import { refuseApprover } from '../access.ts';
import { defaultPolicy } from '../agents/resolve-policy.ts';
import { DaemonError } from '../daemon-error.ts';
import type { TaskEvent, TaskMessage } from '../log/task-event.ts';
import { isFinished, type TaskState } from '../log/task-state.ts';
import { judgeMessage } from '../rules/judge.ts';
import type { Verdict } from '../rules/rule.ts';
import { deletedReason } from '../work/find-agent.ts';
import { pauseEvents, toTaskPause } from '../work/pause-events.ts';
import { answerApproval, refuseStale } from './answer-approval.ts';
import { dataAnswers, ownParts, parseApprovalAnswer } from './approval-answer.ts';
import { describeRequest, forRules } from './describe-request.ts';
import { type FollowUp, type FollowUpOutcome, isGated, isStrict, refuse, requireActive } from './follow-up-terms.ts';
import { RuleDenial, rulingOn } from './ruling.ts';
import { checkAccepted } from './send-request.ts';

/** Rules judge every message, or a large order could follow a small one. */
function judge(state: TaskState, { agent, message, rulebook }: FollowUp): Verdict | undefined {
  const rules = agent?.policy.approvalRules;
  if (rules) return judgeMessage(rulebook, rules, state.request, forRules({ message }));
  const { quorum } = state.request;
  return quorum === undefined
    ? undefined
    : { outcome: 'ask', approvers: quorum, problem: 'The rules that judged this task are gone.' };
}

/** Puts the answer to the agent's question behind a gate of its own. */
function holdAnswer(
  state: TaskState,
  question: readonly Part[],
  { message, agent }: FollowUp,
  verdict?: Verdict,
): TaskEvent[] {
  const policy = agent?.policy ?? defaultPolicy;
  const description = `${message.sender} asks to send this answer to ${agent?.name ?? state.request.agentId}.`;
  const action = describeRequest({ message, history: [{ role: 'agent', parts: [...question] }] });
  const gate = toTaskPause({ kind: 'approval', description, action }, policy, verdict);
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
  const verdict = judge(state, followUp);
  if (verdict?.outcome === 'deny') throw new RuleDenial(verdict, rulingOn({ message }, message.sender, verdict));
  const isAsked = verdict?.outcome === 'ask';
  if (pause?.kind === 'question' && (isAsked || (isGated(state, agent) && isStrict(state, agent))))
    return holdAnswer(state, pause.parts, followUp, verdict);
  const ruled = (): TaskEvent[] =>
    verdict ? [{ type: 'ruled', ruling: rulingOn({ message }, message.sender, verdict) }] : [];
  if (pause) return [...ruled(), { type: 'answered', message }];
  if (isDeleted) refuse(`${deletedReason(state.request.agentId)} Its run can finish, but takes no more messages.`);
  requireActive(agent);
  if (isAsked) refuse('This message needs approval. Send it as a new task, with only the contextId.');
  if (isGated(state, agent))
    refuse('This agent needs approval for each request. Send a new task, with only the contextId.');
  return [...ruled(), { type: 'follow-up', message }];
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
