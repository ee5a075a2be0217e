import type { AgentRecord, KeyRecord, MessageRecord, SettingRecord, TaskRecord } from '@a2a-gateway/engine/store';

/** The attribute that holds each field of a record. A field whose name ends in `At` is a time. */
export type Shape<T> = Record<keyof T, string>;

const edited = { updatedBy: 'updated_by', createdAt: 'created_at', updatedAt: 'updated_at' };

export const agentShape: Shape<AgentRecord> = {
  id: 'agent_id',
  name: 'agent_name',
  capabilities: 'capabilities',
  endpointUrl: 'endpoint_url',
  status: 'status',
  metadata: 'metadata',
  ...edited,
};

export const settingShape: Shape<SettingRecord> = { id: 'setting_id', setting: 'setting', ...edited };

export const taskShape: Shape<TaskRecord> = {
  id: 'task_id',
  caller: 'caller',
  taskType: 'task_type',
  agentId: 'assigned_agent_id',
  contextId: 'contextId',
  status: 'status',
  awaitingApproval: 'awaiting_approval',
  priority: 'priority',
  inputData: 'input_data',
  outputData: 'output_data',
  completedAt: 'completed_at',
  ...edited,
};

export const messageShape: Shape<MessageRecord> = {
  id: 'message_id',
  fromAgentId: 'from_agent_id',
  toAgentId: 'to_agent_id',
  messageType: 'message_type',
  taskId: 'task_id',
  payload: 'payload',
  status: 'status',
  conversationKey: 'conversation_key',
  exchange: 'exchange',
  createdAt: 'created_at',
  deliveredAt: 'delivered_at',
};

export const keyShape: Shape<KeyRecord> = {
  id: 'key_id',
  name: 'name',
  hash: 'hash',
  role: 'role',
  agents: 'agents',
  createdBy: 'created_by',
  createdAt: 'created_at',
  expiresAt: 'expires_at',
  revokedAt: 'revoked_at',
};
