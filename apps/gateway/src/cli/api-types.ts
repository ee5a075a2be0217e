import type { Artifact, Json, Part, Progress } from '@a2a-gateway/handler';

// The fields that the command line uses of the shapes in docs/operator-api.md.

export const statuses = [
  'submitted',
  'working',
  'input-required',
  'completed',
  'failed',
  'canceled',
  'rejected',
] as const;

export interface Agent {
  id: string;
  name: string;
  status: string;
  type: string | null;
  builtIn: boolean;
  isDefault: boolean;
  requiresApproval: boolean;
  cardUrl: string;
  metadata: Record<string, Json> | null;
  problem: string | null;
}

export interface Handler {
  name: string;
  schema: { properties?: Record<string, Json> };
}

export interface Health {
  status: 'ok' | 'unreachable' | 'unauthorized' | 'misconfigured' | 'failed' | 'unchecked';
  detail: string | null;
}

export interface Approval {
  id: string;
  taskId: string;
  agentId: string;
  caller: string;
  description: string;
  action: string;
  expiresAt: string;
}

export interface TaskSummary {
  id: string;
  agentId: string;
  contextId: string;
  caller: string;
  status: (typeof statuses)[number];
  preview: string;
  reason: string | null;
  createdAt: string;
  updatedAt: string;
}

export interface Task extends TaskSummary {
  answer: string;
  artifacts: Artifact[];
  approval: Approval | null;
  question: Part[] | null;
  decisions: { action: string; outcome: string; by: string | null; reason: string | null }[];
}

export type TaskEvent =
  | { event: 'snapshot' | 'status'; data: Task }
  | { event: 'text'; data: { text: string } }
  | { event: 'replace'; data: { answer: string } }
  | { event: 'artifact'; data: Artifact }
  | { event: 'progress'; data: Progress };

export interface Key {
  id: string;
  name: string;
  role: string;
  agents: string[] | null;
  status: string;
  expiresAt: string | null;
}

export function isFinal({ status }: TaskSummary): boolean {
  return !['submitted', 'working', 'input-required'].includes(status);
}
