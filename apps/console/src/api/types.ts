// The shapes of docs/operator-api.md, as far as the console reads them.

export type Role = 'admin' | 'operator' | 'approver' | 'caller';

export interface Me {
  subject: string;
  role: Role;
  partitions: string[];
  agents?: string[] | null;
}

export type Settings = Record<string, unknown>;

export interface JsonSchema {
  type?: string | string[];
  title?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  anyOf?: JsonSchema[];
  properties?: Record<string, JsonSchema>;
}

export interface SettingsSpec {
  name?: string;
  schema: JsonSchema;
  secrets: string[];
  addresses?: string[];
}

export interface Handlers {
  handlers: (SettingsSpec & { name: string })[];
  policy: SettingsSpec;
  mask: string;
}

export interface Agent {
  id: string;
  name: string;
  description: string | null;
  status: string;
  type: string | null;
  builtIn: boolean;
  isDefault: boolean;
  requiresApproval: boolean;
  cardUrl: string;
  metadata: Settings | null;
  problem: string | null;
}

export interface Health {
  status: 'ok' | 'unreachable' | 'unauthorized' | 'misconfigured' | 'failed' | 'unchecked';
  detail: string | null;
}

export type Status = 'submitted' | 'working' | 'input-required' | 'completed' | 'failed' | 'canceled' | 'rejected';

export type Part =
  | { type: 'text'; text: string }
  | { type: 'data'; data: unknown }
  | { type: 'file'; mediaType: string; filename?: string; base64?: string; url?: string };

export interface Artifact {
  id: string;
  name?: string;
  parts: Part[];
}

export type Progress =
  | { kind: 'tool'; tool: string; status: 'started' | 'completed' | 'failed'; detail?: string }
  | { kind: 'reasoning' | 'note'; detail?: string };

export interface Approval {
  id: string;
  taskId: string;
  agentId: string;
  caller: string;
  description: string;
  action: string;
  requestedAt: string;
  expiresAt: string;
}

export interface Decision {
  approvalId: string;
  action: string;
  outcome: 'approved' | 'denied' | 'lapsed';
  by: string | null;
  reason: string | null;
  at: string;
}

export interface TaskSummary {
  id: string;
  agentId: string;
  contextId: string;
  caller: string;
  status: Status;
  waitingFor: 'approval' | 'question' | null;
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
  messages: { id: string; sender: string; parts: Part[]; at: string }[];
  progress: Progress[];
  timeline: { status: Status; at: string; reason: string | null; by: string | null }[];
  decisions: Decision[];
  usage: { inputTokens: number; outputTokens: number };
}

export interface Paged {
  nextCursor: string | null;
  total: number;
}

export interface Key {
  id: string;
  name: string;
  role: string;
  agents: string[] | null;
  status: 'active' | 'expired' | 'revoked';
  createdBy: string;
  createdAt: string;
  expiresAt: string | null;
}

export function isFinished({ status }: TaskSummary): boolean {
  return !['submitted', 'working', 'input-required'].includes(status);
}
