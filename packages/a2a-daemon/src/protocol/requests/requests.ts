import type { PushConfig, TaskStatus } from '@a2a-gateway/engine';
import type { Part } from '@a2a-gateway/handler';
import type { z } from 'zod';
import type { MessageExtras, PartExtras } from '../wire/extras.ts';
import type { JsonObject } from '../wire/json.ts';

export interface SentPart {
  part: Part;
  extras: PartExtras;
}

export interface SentMessage extends Omit<MessageExtras, 'parts'> {
  messageId: string;
  taskId?: string;
  contextId?: string;
  parts: SentPart[];
}

/** `field` is its place in the request, for errors. */
export type SentPushConfig = Omit<PushConfig, 'id' | 'format'> & { id?: string; field: string };

export interface SendParams {
  message: SentMessage;
  metadata?: JsonObject;
  acceptedOutputModes?: string[];
  blocking: boolean;
  historyLength?: number;
  push?: SentPushConfig;
}

export interface ListParams {
  contextId?: string;
  /** No task here is ever in the last two. */
  status?: TaskStatus | 'auth-required' | 'unknown';
  pageSize?: number;
  pageToken?: string;
  historyLength?: number;
  statusTimestampAfter?: Date;
  includeArtifacts?: boolean;
}

/** Reads each operation's parameters from one of A2A's JSON forms into a shape that all share. */
export interface RequestSchemas {
  send: z.ZodType<SendParams>;
  task: z.ZodType<{ id: string; historyLength?: number }>;
  list: z.ZodType<ListParams>;
  setPush: z.ZodType<{ taskId: string; push: SentPushConfig }>;
  /** 0.3 may leave out the `id`, to mean the first configuration. */
  getPush: z.ZodType<{ taskId: string; id?: string }>;
  deletePush: z.ZodType<{ taskId: string; id: string }>;
  listPushes: z.ZodType<{ taskId: string; pageSize?: number; pageToken?: string }>;
}
