import { randomUUID } from 'node:crypto';
import {
  type AgentRecord,
  type AuditRecord,
  type Commit,
  exchangeId,
  type KeyRecord,
  type MessageRecord,
  noUsage,
  type SettingRecord,
  type Store,
  type TaskRecord,
  type TaskRef,
  type UsageChange,
} from '../store/index.ts';

export const hour = 3_600_000;
export const firstPage = { offset: 0, limit: 100 };

export const at = (second: number): Date => new Date(Date.UTC(2026, 0, 1, 0, 0, second, 123));
export const newPartition = (): string => `test#${randomUUID()}`;
export const newRef = (partition = newPartition(), taskId = 'task'): TaskRef => ({ partition, taskId });
export const ids = (records: { id: string }[]): string[] => records.map(({ id }) => id);

export function taskRecord(id: string, more: Partial<TaskRecord> = {}): TaskRecord {
  return {
    ...{ id, caller: 'alice', taskType: 'task', agentId: 'helper', contextId: 'context', status: 'SUBMITTED' },
    ...{ awaitingApproval: false, priority: 'medium', inputData: { user_query: 'Hello' }, outputData: {} },
    ...{ updatedBy: 'alice', createdAt: at(0), updatedAt: at(0), completedAt: null },
    ...more,
  };
}

export function messageRecord(id: string, more: Partial<MessageRecord> = {}): MessageRecord {
  return {
    ...{ id, fromAgentId: 'helper', toAgentId: 'user', messageType: 'agent', taskId: null, payload: null },
    ...{ status: 'delivered', conversationKey: null, exchange: null, createdAt: at(0), deliveredAt: null },
    ...more,
  };
}

/** The message that the engine writes when a task completes. */
export function answer({ taskId }: TaskRef, exchange: string, more: Partial<MessageRecord> = {}): MessageRecord {
  return messageRecord(exchangeId(taskId), { taskId, conversationKey: 'chat', exchange, deliveredAt: at(0), ...more });
}

export function agentRecord(id: string, more: Partial<AgentRecord> = {}): AgentRecord {
  return {
    ...{ id, name: 'Helper', capabilities: '["chat"]', endpointUrl: null, status: 'active' },
    ...{ metadata: { agent_type: 'hermes' }, updatedBy: 'olga', createdAt: at(0), updatedAt: at(1) },
    ...more,
  };
}

export function settingRecord(id: string, more: Partial<SettingRecord> = {}): SettingRecord {
  return { id, setting: { hermes_model: 'm' }, updatedBy: 'olga', createdAt: at(0), updatedAt: at(1), ...more };
}

export function keyRecord(id: string, more: Partial<KeyRecord> = {}): KeyRecord {
  return {
    ...{ id, name: 'CI', hash: 'abc', role: 'caller', agents: ['helper'], createdBy: 'olga' },
    ...{ createdAt: at(0), expiresAt: at(9), revokedAt: null },
    ...more,
  };
}

/** Its id sorts by `second`. */
export function auditLine(second: number, more: Partial<AuditRecord> = {}): AuditRecord {
  return {
    ...{ id: `${String(second).padStart(8, '0')}-0000-7000-8000-000000000000`, at: at(second), actor: 'olga' },
    ...{ action: 'agent.updated', target: 'helper', agentId: 'helper', details: {} },
    ...more,
  };
}

export function used(more: Partial<UsageChange> = {}): UsageChange {
  return { ...noUsage(), at: at(0).getTime(), agent: 'helper', caller: 'alice', ...more };
}

export function entry(ref: TaskRef, seq: number, more: Partial<Commit> = {}): Commit {
  return { ...ref, seq, body: `entry ${seq}`, record: seq === 1 ? taskRecord(ref.taskId) : undefined, ...more };
}

/** Appends entries 1 to `count`. */
export async function writeLog(store: Store, ref: TaskRef, count: number, first: Partial<Commit> = {}): Promise<void> {
  for (let seq = 1; seq <= count; seq++) {
    if (!(await store.log.append(entry(ref, seq, seq === 1 ? first : {})))) throw new Error(`Entry ${seq} lost`);
  }
}

export async function bodies(store: Store, ref: TaskRef, afterSeq = 0): Promise<string[]> {
  return (await store.log.read(ref, afterSeq)).map(({ body }) => body);
}

/** Whether the task was due. If so, it is now leased. */
export async function claims(store: Store, only: TaskRef, owner = 'claimant', leaseMs = hour): Promise<boolean> {
  return (await store.log.claimDue({ owner, leaseMs, limit: 1, only })).length === 1;
}
