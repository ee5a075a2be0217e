import type { TaskSummary } from '@a2a-gateway/cli/api';

export function isFinished({ status }: TaskSummary): boolean {
  return !['submitted', 'working', 'input-required'].includes(status);
}
