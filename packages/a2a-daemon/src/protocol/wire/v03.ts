import type { Json } from '@a2a-gateway/handler';
import type { JsonObject, ShownPushConfig } from './spelling.ts';
import { protoRoles, protoStates } from './v1.ts';
import { Writer } from './writer.ts';

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A 0.3 data part holds only an object. */
function asObject(data: Json): JsonObject {
  return isJsonObject(data) ? data : { value: data };
}

function pushConfig({ scheme, ...config }: ShownPushConfig): object {
  return { ...config, authentication: scheme && { schemes: [scheme] } };
}

/** A2A 0.3 on JSON-RPC and in webhooks. */
export const v03 = new Writer({
  state: (status) => status,
  part(part, { metadata } = {}) {
    if (part.type === 'text') return { kind: 'text', text: part.text, metadata };
    if (part.type === 'data') {
      // The official SDKs unwrap the value when they see this flag.
      const flagged = isJsonObject(part.data) ? metadata : { ...metadata, data_part_compat: true };
      return { kind: 'data', data: asObject(part.data), metadata: flagged };
    }
    const file = { bytes: part.base64, uri: part.url, mimeType: part.mediaType, name: part.filename };
    return { kind: 'file', file, metadata };
  },
  message: (fields) => ({ kind: 'message', ...fields }),
  task: (fields) => ({ kind: 'task', ...fields }),
  taskEvent: (task) => task,
  statusEvent: (fields, final) => ({ kind: 'status-update', ...fields, final }),
  artifactEvent: (fields) => ({ kind: 'artifact-update', ...fields }),
  pushConfig: (taskId, config) => ({ taskId, pushNotificationConfig: pushConfig(config) }),
  pushConfigs: (configs) => configs,
  nothing: null,
});

/** A2A 0.3 on HTTP+JSON, which is the JSON of its protobuf messages. Python's client refuses any field they lack. */
export const v03Rest = new Writer({
  state: (status) => (status === 'canceled' ? 'TASK_STATE_CANCELLED' : protoStates[status]),
  part(part) {
    if (part.type === 'text') return { text: part.text };
    if (part.type === 'data') return { data: { data: asObject(part.data) } };
    return { file: { fileWithBytes: part.base64, fileWithUri: part.url, mimeType: part.mediaType } };
  },
  message: ({ role, parts, referenceTaskIds: _, ...fields }) => ({ ...fields, role: protoRoles[role], content: parts }),
  task: (fields) => fields,
  taskEvent: (task) => ({ task }),
  statusEvent: (fields, final) => ({ statusUpdate: { ...fields, final } }),
  artifactEvent: (artifactUpdate) => ({ artifactUpdate }),
  pushConfig: (taskId, config) => ({
    name: `tasks/${taskId}/pushNotificationConfigs/${config.id}`,
    pushNotificationConfig: pushConfig(config),
  }),
  pushConfigs: (configs, nextPageToken) => ({ configs, nextPageToken }),
  nothing: {},
});
