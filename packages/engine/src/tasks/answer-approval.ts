import { type Principal, requireMayApprove } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import type { TaskPause } from '../log/task-event.ts';
import type { TaskState } from '../log/task-state.ts';
import { type ApprovalAnswer, howToAnswer } from './approval-answer.ts';
import { type FollowUp, type FollowUpOutcome, isGated, isStrict, refuse, requireActive } from './follow-up-terms.ts';

type Approval = TaskPause & { kind: 'approval' };

export function refuseStale(state: TaskState, id: string | undefined): never {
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

/** A key counts as everyone who has held it, who could otherwise use it to approve their own task. */
function peopleOf({
  subject,
  issuedBy,
  rotatedBy = [],
}: Pick<Principal, 'subject' | 'issuedBy' | 'rotatedBy'>): string[] {
  return issuedBy === undefined ? [subject] : [subject, issuedBy, ...rotatedBy];
}

function isSender({ request }: TaskState, principal: Principal, strict: boolean): boolean {
  const senders = strict ? peopleOf({ ...request, subject: request.caller }) : [request.caller];
  return peopleOf(principal).some((person) => senders.includes(person));
}

function checkApprover(state: TaskState, pause: Approval, { access: { principal }, agent }: FollowUp): void {
  const isRuled = pause.approvers !== undefined;
  const needsAnother =
    isRuled || state.request.separateApprover || agent?.policy.separateApprover || agent?.policy.requireApproval;
  if (needsAnother && (principal.role === 'caller' || isSender(state, principal, isRuled || isStrict(state, agent))))
    throw new DaemonError(
      'forbidden',
      'This needs an approver, operator or admin other than the one who sent the task.',
    );
  const voters = state.votes.flatMap(({ approvalId, people }) => (approvalId === pause.id ? people : []));
  if (peopleOf(principal).some((person) => voters.includes(person)))
    throw new DaemonError('forbidden', `You have already approved this. It needs ${pause.approvers} different people.`);
}

/** Decides what a message means for the approval that the task waits at. */
export function answerApproval(
  state: TaskState,
  pause: Approval,
  followUp: FollowUp,
  answer: ApprovalAnswer | undefined,
): FollowUpOutcome {
  const { access, message, agent, limits } = followUp;
  if (!answer)
    return { events: [], notice: `That is not an answer, so the task still waits. ${howToAnswer(pause.id)}` };
  const { id, approved, reason } = answer;
  if (reason !== undefined && reason.length > limits.reasonLength) {
    const field = 'approval.reason';
    throw new DaemonError('invalid-request', `${field} must be at most ${limits.reasonLength} characters.`, { field });
  }
  if (id !== undefined && id !== pause.id) refuseStale(state, id);
  if (Date.now() >= pause.expiresAt) refuse(`Approval ${pause.id} has lapsed.`);
  if (!approved) {
    // The reason reaches the agent, so it would be a way around the gate or the rules.
    const isGuarded = state.isRuled || (isGated(state, agent) && isStrict(state, agent));
    const isUnapproved = isGuarded && pause.handlerId !== undefined && isSender(state, access.principal, true);
    return { events: [{ type: 'answered', message, approved, reason: isUnapproved ? undefined : reason }] };
  }
  requireMayApprove(access);
  checkApprover(state, pause, followUp);
  if (pause.handlerId === undefined && !state.held) requireActive(agent);
  // A bare "yes" may have been meant for an earlier pause.
  if (id === undefined && state.changes.some((change) => change.pause && change.pause.id !== pause.id))
    return { events: [], notice: `This task has paused before, so approving needs the id. ${howToAnswer(pause.id)}` };
  const isLast = (pause.approvedBy?.length ?? 0) + 1 >= (pause.approvers ?? 1);
  return {
    events: [
      isLast
        ? { type: 'answered', message, approved, reason }
        : { type: 'voted', message, people: peopleOf(access.principal) },
    ],
  };
}
