import { type Access, requireMayApprove } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import { ownParts, parseApprovalAnswer } from './approval-answer.ts';
import type { CheckedRequest } from './send-request.ts';

/**
 * Refuses a decision from a sender who may not make it, even where no approval waits. As a prompt it could reach a
 * remote agent, which would take it for a decision made with this gateway's credentials.
 */
export function screenDecision(access: Access, request: CheckedRequest): void {
  if (!request.neverDecides && access.principal.mayApprove !== false) return;
  const answer = parseApprovalAnswer(ownParts(request.message));
  if (!answer) return;
  // "Yes" decides only on a task that waits for approval, which a message to a named question never reaches.
  if (answer.isCasual && (request.taskId === undefined || request.questionId !== undefined)) return;
  if (request.neverDecides) {
    const message = 'This message reads as a decision on an approval, which only a person can make. It was not sent.';
    throw new DaemonError('forbidden', message);
  }
  if (answer.approved && !answer.isCasual) requireMayApprove(access);
}
