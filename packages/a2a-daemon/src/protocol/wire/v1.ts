import type { TaskStatus } from '@a2a-gateway/engine';
import { Writer } from './writer.ts';

export const protoStates: Record<TaskStatus, string> = {
  submitted: 'TASK_STATE_SUBMITTED',
  working: 'TASK_STATE_WORKING',
  'input-required': 'TASK_STATE_INPUT_REQUIRED',
  completed: 'TASK_STATE_COMPLETED',
  failed: 'TASK_STATE_FAILED',
  canceled: 'TASK_STATE_CANCELED',
  rejected: 'TASK_STATE_REJECTED',
};

export const protoRoles = { user: 'ROLE_USER', agent: 'ROLE_AGENT' };

/** A2A 1.0, on every binding. */
export const v1 = new Writer({
  state: (status) => protoStates[status],
  part(part, extras) {
    if (part.type === 'text') return { text: part.text, ...extras };
    if (part.type === 'data') return { data: part.data, ...extras };
    return { raw: part.base64, url: part.url, mediaType: part.mediaType, filename: part.filename, ...extras };
  },
  message: (fields) => ({ ...fields, role: protoRoles[fields.role] }),
  task: (fields) => fields,
  taskEvent: (task) => ({ task }),
  statusEvent: (statusUpdate) => ({ statusUpdate }),
  artifactEvent: (artifactUpdate) => ({ artifactUpdate }),
  pushConfig: (taskId, { scheme, ...config }) => ({ taskId, ...config, authentication: scheme && { scheme } }),
  pushConfigs: (configs, nextPageToken) => ({ configs, nextPageToken }),
  nothing: {},
});
