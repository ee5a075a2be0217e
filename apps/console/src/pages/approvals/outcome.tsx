import type { Decision, Task } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { Badge, type Look } from '../../ui/badge.tsx';

/** How an approval ended. It is `withdrawn` when its task ended or moved on without an answer. */
export interface Outcome {
  outcome: Decision['outcome'] | 'withdrawn';
  withdrawn?: true;
  by: string | null;
  reason: string | null;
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

export function OutcomeLine({ outcome, withdrawn, by, reason }: Outcome): VNode {
  return (
    <p class="outcome">
      <Badge look={looks[withdrawn ? 'withdrawn' : outcome]} /> {by && <span>by {by}</span>}{' '}
      {reason && <span class="muted">{reason}</span>}
    </p>
  );
}
