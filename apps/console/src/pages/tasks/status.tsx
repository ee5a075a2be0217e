import type { Status, TaskSummary } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { Badge, type Look } from '../../ui/badge.tsx';

export const statusLooks: Record<Status, Look> = {
  submitted: ['Queued', 'neutral'],
  working: ['Working', 'active'],
  'input-required': ['Needs input', 'waiting'],
  completed: ['Completed', 'good'],
  failed: ['Failed', 'bad'],
  canceled: ['Canceled', 'neutral'],
  rejected: ['Rejected', 'bad'],
};

export function StatusBadge({ task }: { task: TaskSummary }): VNode {
  return <Badge look={task.waitingFor === 'approval' ? ['Needs approval', 'waiting'] : statusLooks[task.status]} />;
}
