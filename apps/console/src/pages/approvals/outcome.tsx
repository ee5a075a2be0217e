import type { Approval, Decision, Task } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { hasStatus } from '../../api/http.ts';
import type { PartitionApi } from '../../api/partition-api.ts';
import { Badge, type Look } from '../../ui/badge.tsx';

/** How an approval ended. It is `withdrawn` when its task ended or moved on without an answer. */
export interface Outcome extends Pick<Decision, 'withdrawn' | 'rule' | 'approvedBy' | 'by' | 'reason'> {
  outcome: Decision['outcome'] | 'withdrawn';
}

const looks: Record<Outcome['outcome'], Look> = {
  approved: ['Approved', 'good'],
  denied: ['Denied', 'bad'],
  lapsed: ['Lapsed', 'neutral'],
  withdrawn: ['Withdrawn', 'neutral'],
};

/** Undefined while the approval still waits. */
export function outcomeOf(task: Task, approvalId: string): Outcome | undefined {
  if (task.approval?.id === approvalId) return undefined;
  const decision = task.decisions.findLast((made) => made.approvalId === approvalId);
  return decision ?? { outcome: 'withdrawn', by: null, reason: `The task is ${task.status}.` };
}

/** The approval as it now is, with its outcome if it has one. */
export async function readStanding(
  api: PartitionApi,
  approval: Approval,
): Promise<{ approval: Approval; outcome?: Outcome }> {
  try {
    const task = await api.call('GET tasks/{id}', { id: approval.taskId });
    const outcome = outcomeOf(task, approval.id);
    return outcome ? { approval, outcome } : { approval: task.approval ?? approval };
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
    return { approval, outcome: { outcome: 'withdrawn', by: null, reason: 'The task no longer exists.' } };
  }
}

/** `isLate` tells a person that their own click came after this, and did nothing. */
export function OutcomeLine(props: Outcome & { isLate?: boolean }): VNode {
  const { outcome, withdrawn, rule, approvedBy, reason, isLate } = props;
  const [label, tone] = looks[withdrawn ? 'withdrawn' : outcome];
  const by = rule === undefined ? (approvedBy?.join(', ') ?? props.by) : `rule ${rule + 1}`;
  return (
    <p class="outcome">
      <Badge look={[isLate ? `Already ${label.toLowerCase()}` : label, tone]} />{' '}
      {by && (
        <span>
          by <bdi>{by}</bdi>
        </span>
      )}{' '}
      {reason && <bdi class="muted">{reason}</bdi>}
    </p>
  );
}
