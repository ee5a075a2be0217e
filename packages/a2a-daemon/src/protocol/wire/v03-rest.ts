import * as a2a from '@a2a-js/sdk';
import type { FieldsOf } from './json.ts';
import { toArtifact, toPart, toPushConfig, unlessEmpty } from './v03.ts';
import type * as proto from './v03-proto-types.ts';
import { Writer } from './writer.ts';

// The SDK exports no JSON codec for 0.3's protobuf messages, only Express routes that use them.

function toProtoPart(given: a2a.Part): object {
  const part = toPart(given);
  if (part.kind === 'text') return { text: part.text };
  if (part.kind === 'data') return { data: { data: part.data } };
  const { file } = part;
  const content = 'bytes' in file ? { fileWithBytes: file.bytes } : { fileWithUri: file.uri };
  return { file: { ...content, mimeType: file.mimeType } };
}

function toMessage({ role, parts, referenceTaskIds: _, ...message }: a2a.Message): FieldsOf<proto.Message> {
  const extensions = unlessEmpty(message.extensions);
  return { ...message, extensions, role: a2a.roleToJSON(role), content: parts.map(toProtoPart) };
}

function toStatus({ state, message, timestamp }: a2a.TaskStatus): object {
  const name = a2a.taskStateToJSON(state).replace('CANCELED', 'CANCELLED');
  return { state: name, message: message && toMessage(message), timestamp };
}

/** A2A 0.3 on HTTP+JSON, which is the JSON of its protobuf messages. Python's client refuses any field they lack. */
export const v03Rest = new Writer({
  task: (task): FieldsOf<proto.Task> => ({
    ...task,
    status: task.status && toStatus(task.status),
    artifacts: unlessEmpty(task.artifacts.map((artifact) => toArtifact(artifact, toProtoPart))),
    history: unlessEmpty(task.history.map(toMessage)),
  }),
  taskEvent: (task) => ({ task }),
  statusEvent: (event, final): { statusUpdate: FieldsOf<proto.StatusEvent> } => ({
    statusUpdate: { ...event, status: event.status && toStatus(event.status), final },
  }),
  artifactEvent: (event): { artifactUpdate: FieldsOf<proto.ArtifactEvent> } => ({
    artifactUpdate: {
      ...event,
      artifact: toArtifact(event.artifact, toProtoPart),
      append: event.append || undefined,
      lastChunk: event.lastChunk || undefined,
    },
  }),
  pushConfig: (config): FieldsOf<proto.TaskPushConfig> => ({
    name: `tasks/${config.taskId}/pushNotificationConfigs/${config.id}`,
    pushNotificationConfig: toPushConfig(config),
  }),
  pushConfigs: (configs, nextPageToken) => ({ configs, nextPageToken }),
  nothing: {},
});
