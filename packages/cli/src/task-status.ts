import type { Status, TaskSummary } from './api.ts';

const open: readonly Status[] = ['submitted', 'working', 'input-required'];

export const statuses: readonly Status[] = [...open, 'completed', 'failed', 'canceled', 'rejected'];

export function isFinal({ status }: TaskSummary): boolean {
  return !open.includes(status);
}
