import type { PushConfig, TaskStanding, TaskStatus, TaskView } from '@a2a-gateway/engine';
import type { Artifact, Part } from '@a2a-gateway/handler';
import * as a2a from '@a2a-js/sdk';
import type { PartExtras } from './extras.ts';
import type { ShownMessage } from './task-messages.ts';

export const taskStates: Record<TaskStatus, a2a.TaskState> = {
  submitted: a2a.TaskState.TASK_STATE_SUBMITTED,
  working: a2a.TaskState.TASK_STATE_WORKING,
  'input-required': a2a.TaskState.TASK_STATE_INPUT_REQUIRED,
  completed: a2a.TaskState.TASK_STATE_COMPLETED,
  failed: a2a.TaskState.TASK_STATE_FAILED,
  canceled: a2a.TaskState.TASK_STATE_CANCELED,
  rejected: a2a.TaskState.TASK_STATE_REJECTED,
};

const answerId = 'answer';

function contentOf(part: Part): a2a.Part['content'] {
  if (part.type === 'text') return { $case: 'text', value: part.text };
  if (part.type === 'data') return { $case: 'data', value: part.data };
  return part.url === undefined
    ? { $case: 'raw', value: Buffer.from(part.base64, 'base64') }
    : { $case: 'url', value: part.url };
}

export function toPart(part: Part, extras: PartExtras = {}): a2a.Part {
  const { mediaType = '', filename = '' } = part.type === 'file' ? part : extras;
  return { content: contentOf(part), metadata: extras.metadata, filename, mediaType };
}

export function toMessage(task: TaskStanding, { id, role, parts, extras }: ShownMessage): a2a.Message {
  return {
    messageId: id,
    taskId: task.id,
    contextId: task.contextId,
    role: role === 'user' ? a2a.Role.ROLE_USER : a2a.Role.ROLE_AGENT,
    parts: parts.map((part, index) => toPart(part, extras?.parts?.[index])),
    metadata: extras?.metadata,
    extensions: extras?.extensions ?? [],
    referenceTaskIds: extras?.referenceTaskIds ?? [],
  };
}

export function toStatus(task: TaskStanding, message?: ShownMessage): a2a.TaskStatus {
  return {
    state: taskStates[task.status],
    message: message && toMessage(task, message),
    timestamp: new Date(task.at).toISOString(),
  };
}

/** An agent's own artifact cannot take the answer's id. */
export function toArtifact({ id, name = '', description = '', parts }: Artifact): a2a.Artifact {
  const artifactId = id === answerId ? `artifact:${id}` : id;
  return {
    artifactId,
    name,
    description,
    parts: parts.map((part) => toPart(part)),
    metadata: undefined,
    extensions: [],
  };
}

export function toAnswer(text: string): a2a.Artifact {
  return { ...toArtifact({ id: answerId, parts: [{ type: 'text', text }] }), artifactId: answerId };
}

export function metadataOf(task: TaskStanding & Pick<TaskView, 'children'>): a2a.Task['metadata'] {
  const { agentId, parent, children, usage, decisions } = task;
  return {
    ...{ agentId, parent, children },
    usage: usage.inputTokens + usage.outputTokens > 0 ? usage : undefined,
    approvals: decisions.length
      ? decisions.map(({ approvalId: id, at, ...decision }) => ({ id, ...decision, at: new Date(at).toISOString() }))
      : undefined,
  };
}

/** A push configuration without the credentials, which are never shown again. */
export type ShownPushConfig = Pick<PushConfig, 'id' | 'url' | 'token'> & { scheme?: string };

export function toTaskPushConfig(taskId: string, config: ShownPushConfig): a2a.TaskPushNotificationConfig {
  const { id, url, token = '', scheme } = config;
  return { tenant: '', taskId, id, url, token, authentication: scheme ? { scheme, credentials: '' } : undefined };
}
