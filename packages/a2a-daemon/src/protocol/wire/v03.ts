import * as a2a from '@a2a-js/sdk';
import { isJsonObject } from './json.ts';
import { taskStates } from './to-a2a.ts';
import type * as legacy from './v03-types.ts';
import { Writer } from './writer.ts';

// The SDK exports its translation to 0.3 only inside its request handlers and its webhook serializer, which gives text
// and never marks a pause as `final`. So this is written against its types, and a test compares the two.

/** 0.3 names the states as the engine does. */
const stateNames = new Map(
  Object.entries(taskStates).map(([name, state]) => [state, name as keyof typeof taskStates] as const),
);

/** JSON leaves out what is `undefined`. */
export function unlessEmpty<Value extends { length: number }>(value: Value): Value | undefined {
  return value.length > 0 ? value : undefined;
}

export function toPart({ content, metadata, mediaType, filename }: a2a.Part): legacy.Part {
  const file = { mimeType: unlessEmpty(mediaType), name: unlessEmpty(filename) };
  switch (content?.$case) {
    case 'text':
      return { kind: 'text', text: content.value, metadata };
    case 'raw':
      return { kind: 'file', file: { bytes: content.value.toString('base64'), ...file }, metadata };
    case 'url':
      return { kind: 'file', file: { uri: content.value, ...file }, metadata };
    default:
      if (isJsonObject(content?.value)) return { kind: 'data', data: content.value, metadata };
      // A 0.3 data part holds only an object. The official SDKs unwrap the value when they see this flag.
      return { kind: 'data', data: { value: content?.value }, metadata: { ...metadata, data_part_compat: true } };
  }
}

function toMessage({ role, parts, extensions, referenceTaskIds, ...message }: a2a.Message): legacy.Message {
  return {
    kind: 'message',
    ...message,
    role: role === a2a.Role.ROLE_USER ? 'user' : 'agent',
    parts: parts.map(toPart),
    extensions: unlessEmpty(extensions),
    referenceTaskIds: unlessEmpty(referenceTaskIds),
  };
}

function toStatus(status: a2a.TaskStatus | undefined): legacy.Task['status'] {
  return {
    state: (status && stateNames.get(status.state)) ?? 'unknown',
    message: status?.message && toMessage(status.message),
    timestamp: status?.timestamp,
  };
}

export function toArtifact<Part>(
  { artifactId, name, description, parts }: a2a.Artifact,
  writePart: (part: a2a.Part) => Part,
): Omit<legacy.Artifact, 'parts'> & { parts: Part[] } {
  return { artifactId, name: unlessEmpty(name), description: unlessEmpty(description), parts: parts.map(writePart) };
}

export function toPushConfig({ id, url, token, authentication }: a2a.TaskPushNotificationConfig): legacy.PushConfig {
  return { id, url, token: unlessEmpty(token), authentication: authentication && { schemes: [authentication.scheme] } };
}

/** A2A 0.3 on JSON-RPC and in webhooks. */
export const v03 = new Writer({
  task: (task): legacy.Task => ({
    kind: 'task',
    ...task,
    status: toStatus(task.status),
    artifacts: unlessEmpty(task.artifacts.map((artifact) => toArtifact(artifact, toPart))),
    history: unlessEmpty(task.history.map(toMessage)),
  }),
  taskEvent: (task) => task,
  statusEvent: (event, final): legacy.StatusEvent => ({
    kind: 'status-update',
    ...event,
    status: toStatus(event.status),
    final,
  }),
  artifactEvent: (event): legacy.ArtifactEvent => ({
    kind: 'artifact-update',
    ...event,
    artifact: toArtifact(event.artifact, toPart),
    append: event.append || undefined,
    lastChunk: event.lastChunk || undefined,
  }),
  pushConfig: (config): legacy.TaskPushConfig => ({
    taskId: config.taskId,
    pushNotificationConfig: toPushConfig(config),
  }),
  pushConfigs: (configs) => configs,
  nothing: null,
});
