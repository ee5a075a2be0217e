import type { PushConfig, TaskStatus } from '@a2a-gateway/engine';
import type { Json, Part } from '@a2a-gateway/handler';

export type JsonObject = { [key: string]: Json };

/** What a part carried that handlers do not see. */
export type PartExtras = { metadata?: JsonObject; mediaType?: string; filename?: string };

/** What a message carried that handlers do not see. It is stored, to show the message again as it was sent. */
export type MessageExtras = {
  metadata?: JsonObject;
  extensions?: string[];
  referenceTaskIds?: string[];
  parts?: PartExtras[];
};

export interface MessageFields extends Omit<MessageExtras, 'parts'> {
  messageId: string;
  taskId: string;
  contextId: string;
  role: 'user' | 'agent';
  parts: object[];
}

/** A push configuration without the credentials, which are never shown again. */
export type ShownPushConfig = Pick<PushConfig, 'id' | 'url' | 'token'> & { scheme?: string };

/** Where one JSON form of A2A differs from the others. */
export interface Spelling {
  state(status: TaskStatus): string;
  part(part: Part, extras?: PartExtras): object;
  message(fields: MessageFields): object;
  task(fields: object): object;
  /** A task as the result of a send, or as a stream's first event. */
  taskEvent(task: object): object;
  statusEvent(fields: object, final: boolean): object;
  artifactEvent(fields: object): object;
  pushConfig(taskId: string, config: ShownPushConfig): object;
  pushConfigs(configs: object[], nextPageToken: string): object;
  /** The result of a deletion. */
  nothing: object | null;
}
