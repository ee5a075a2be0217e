import type { Part } from '@a2a-gateway/handler';
import * as a2a from '@a2a-js/sdk';
import { toPart } from './to-a2a.ts';
import { Writer } from './writer.ts';

/** The SDK's codecs declare their result as `unknown`. */
export function toJson<Message>(codec: a2a.MessageFns<Message>, message: Message): object {
  return codec.toJSON(message) as object;
}

export function v1Part(part: Part): object {
  return toJson(a2a.Part, toPart(part));
}

/** A2A 1.0, on every binding. */
export const v1 = new Writer({
  task: (task) => toJson(a2a.Task, task),
  taskEvent: (task) => ({ task }),
  statusEvent: (value) => toJson(a2a.StreamResponse, { payload: { $case: 'statusUpdate', value } }),
  artifactEvent: (value) => toJson(a2a.StreamResponse, { payload: { $case: 'artifactUpdate', value } }),
  pushConfig: (config) => toJson(a2a.TaskPushNotificationConfig, config),
  // The SDK's codecs for pages leave out an empty `nextPageToken`, which section 3.1.4 requires.
  pushConfigs: (configs, nextPageToken) => ({ configs, nextPageToken }),
  nothing: {},
});
