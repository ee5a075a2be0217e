import type { TaskStatus } from '@a2a-gateway/engine';
import type { Json } from '@a2a-gateway/handler';
import * as a2a from '@a2a-js/sdk';
import { z } from 'zod';
import type { FieldsOf } from '../wire/json.ts';
import { taskStates } from '../wire/to-a2a.ts';
import {
  base64,
  count,
  fileUrl,
  flag,
  integer,
  jsonObject,
  listOf,
  messageFields,
  optional,
  record,
  refuse,
  required,
} from './fields.ts';
import type { ListParams, RequestSchemas, SentPart, SentPushConfig } from './requests.ts';

export const unknownMediaType = 'application/octet-stream';
export const protoRole = z.literal(['ROLE_USER', 'ROLE_AGENT', 1, 2], 'must be ROLE_USER');

const part = record({
  text: z.string().optional(),
  raw: base64.optional(),
  url: fileUrl.optional(),
  data: z.custom<Json>().optional(),
  metadata: jsonObject.optional(),
  mediaType: optional,
  filename: optional,
} satisfies FieldsOf<a2a.Part> & Record<NonNullable<a2a.Part['content']>['$case'], unknown>).transform(
  ({ text, raw, url, data, ...extras }, context): SentPart => {
    const given = [text, raw, url, data ?? undefined].filter((content) => content !== undefined).length;
    if (given > 1 || (given === 0 && data !== null))
      return refuse(context, 'must have exactly one of text, raw, url and data');
    const file = { type: 'file', mediaType: extras.mediaType ?? unknownMediaType, filename: extras.filename } as const;
    if (text !== undefined) return { part: { type: 'text', text }, extras };
    if (raw !== undefined) return { part: { ...file, base64: raw }, extras: { metadata: extras.metadata } };
    if (url !== undefined) return { part: { ...file, url }, extras: { metadata: extras.metadata } };
    return { part: { type: 'data', data: data ?? null }, extras };
  },
);

const pushFields = {
  id: optional,
  url: required,
  token: optional,
  authentication: record({ scheme: required, credentials: optional }).optional(),
} satisfies FieldsOf<a2a.TaskPushNotificationConfig>;

const statuses = new Map<a2a.TaskState, ListParams['status']>([
  [a2a.TaskState.TASK_STATE_UNSPECIFIED, undefined],
  [a2a.TaskState.TASK_STATE_AUTH_REQUIRED, 'auth-required'],
  ...Object.entries(taskStates).map(([status, state]) => [state, status as TaskStatus] as const),
]);

/** Takes any version's name for a state, since 0.3 has no listing of its own. */
const state = z
  .union([z.string(), z.int()], 'must be a task state')
  .transform((value, context): ListParams['status'] => {
    const name = String(value)
      .toUpperCase()
      .replace('TASK_STATE_', '')
      .replace('-', '_')
      .replace('CANCELLED', 'CANCELED');
    if (name === 'UNKNOWN') return 'unknown';
    const found = a2a.taskStateFromJSON(/^\d*$/.test(name) ? Number(name) : `TASK_STATE_${name}`);
    return statuses.has(found)
      ? statuses.get(found)
      : refuse(context, 'must be a task state, such as TASK_STATE_WORKING');
  });

const timestamp = z.iso
  .datetime({ offset: true, error: 'must be an ISO 8601 time, such as 2026-01-31T09:30:00Z' })
  .transform((text) => new Date(Math.min(Math.max(Date.parse(text), 0), Date.UTC(9999, 0))));

export function placed(push: Omit<SentPushConfig, 'field'> | undefined, field: string): SentPushConfig | undefined {
  return push && { ...push, field };
}

const pushId = record({ taskId: required, id: required } satisfies FieldsOf<a2a.GetTaskPushNotificationConfigRequest>);

export const v1Requests: RequestSchemas = {
  send: record({
    message: record({ ...messageFields, role: protoRole, parts: listOf(part) }),
    metadata: jsonObject.optional(),
    configuration: record({
      acceptedOutputModes: listOf(z.string()).optional(),
      taskPushNotificationConfig: record(pushFields).optional(),
      historyLength: count.optional(),
      returnImmediately: z.boolean().optional(),
    } satisfies FieldsOf<a2a.SendMessageConfiguration>).optional(),
  } satisfies FieldsOf<a2a.SendMessageRequest>).transform(({ message, metadata, configuration }) => ({
    message,
    metadata,
    acceptedOutputModes: configuration?.acceptedOutputModes,
    blocking: !configuration?.returnImmediately,
    historyLength: configuration?.historyLength,
    push: placed(configuration?.taskPushNotificationConfig, 'configuration.taskPushNotificationConfig'),
  })),
  task: record({ id: required, historyLength: count.optional() } satisfies FieldsOf<a2a.GetTaskRequest>),
  list: record({
    contextId: optional,
    status: state.optional(),
    pageSize: integer(1, 100).optional(),
    pageToken: optional,
    historyLength: count.optional(),
    statusTimestampAfter: timestamp.optional(),
    includeArtifacts: flag.optional(),
  } satisfies FieldsOf<a2a.ListTasksRequest>),
  setPush: record({ taskId: required, ...pushFields }).transform(({ taskId, ...push }) => ({
    taskId,
    push: { ...push, field: '' },
  })),
  getPush: pushId,
  deletePush: pushId,
  listPushes: record({
    taskId: required,
    pageSize: count.optional(),
    pageToken: optional,
  } satisfies FieldsOf<a2a.ListTaskPushNotificationConfigsRequest>),
};
