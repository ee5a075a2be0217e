import { z } from 'zod';
import { type FieldsOf, isJsonObject } from '../wire/json.ts';
import type * as proto from '../wire/v03-proto-types.ts';
import type * as legacy from '../wire/v03-types.ts';
import {
  base64,
  count,
  fields,
  fileUrl,
  jsonObject,
  listOf,
  messageFields,
  optional,
  record,
  refuse,
  required,
} from './fields.ts';
import type { RequestSchemas, SentPart, SentPushConfig } from './requests.ts';
import { placed, protoRole, unknownMediaType, v1Requests } from './v1-requests.ts';

interface SentFile {
  bytes?: string;
  uri?: string;
  mimeType?: string;
  name?: string;
}

function filePart({ bytes, uri, mimeType, name }: SentFile): SentPart['part'] | undefined {
  const file = { type: 'file', mediaType: mimeType ?? unknownMediaType, filename: name } as const;
  if (bytes !== undefined) return uri === undefined ? { ...file, base64: bytes } : undefined;
  return uri === undefined ? undefined : { ...file, url: uri };
}

const metadata = jsonObject.optional();
const file = record({ bytes: base64.optional(), uri: fileUrl.optional(), mimeType: optional, name: optional });

/** `kind` has a default in the 0.3 schema, so some clients leave it out. Before 0.2 it was called `type`. */
function withKind(value: unknown): unknown {
  if (!isJsonObject(value) || value.kind) return value;
  return { ...value, kind: value.type ?? ['text', 'file', 'data'].find((kind) => kind in value) ?? null };
}

const part = fields(
  ['kind', 'type', 'text', 'file', 'data', 'metadata'],
  z.preprocess(
    withKind,
    z.discriminatedUnion(
      'kind',
      [
        z.object({ kind: z.literal('text'), text: z.string(), metadata }),
        z.object({ kind: z.literal('file'), file, metadata }),
        z.object({ kind: z.literal('data'), data: jsonObject, metadata }),
      ],
      { error: ({ code }) => (code === 'invalid_union' ? 'must be text, file or data' : undefined) },
    ),
  ),
).transform((sent, context): SentPart => {
  const extras = { metadata: sent.metadata };
  if (sent.kind === 'text') return { part: { type: 'text', text: sent.text }, extras };
  if (sent.kind === 'data') {
    const data = sent.metadata?.data_part_compat === true ? (sent.data.value ?? null) : sent.data;
    return { part: { type: 'data', data }, extras };
  }
  return { part: filePart(sent.file) ?? refuse(context, 'must have either bytes or uri', ['file']), extras };
});

const push = record({
  id: optional,
  url: required,
  token: optional,
  authentication: record({ schemes: listOf(required).optional(), credentials: optional }).optional(),
} satisfies FieldsOf<legacy.PushConfig>).transform(
  ({ authentication: { schemes = [], credentials } = {}, ...config }, context): Omit<SentPushConfig, 'field'> => {
    const [scheme] = schemes;
    if (scheme !== undefined) return { ...config, authentication: { scheme, credentials } };
    return credentials === undefined ? config : refuse(context, 'must name a scheme', ['authentication', 'schemes']);
  },
);

const configurationFields = {
  acceptedOutputModes: listOf(z.string()).optional(),
  historyLength: count.optional(),
  blocking: z.boolean().optional(),
};

export const v03Requests: RequestSchemas = {
  ...v1Requests,
  send: record({
    message: record({
      ...messageFields,
      role: z.enum(['user', 'agent'], 'must be user'),
      parts: listOf(part),
    } satisfies FieldsOf<legacy.Message>),
    metadata,
    configuration: record({ ...configurationFields, pushNotificationConfig: push.optional() } satisfies FieldsOf<
      legacy.SendParams['configuration']
    >).optional(),
  } satisfies FieldsOf<legacy.SendParams>).transform(({ message, metadata, configuration }) => ({
    message,
    metadata,
    acceptedOutputModes: configuration?.acceptedOutputModes,
    blocking: configuration?.blocking !== false,
    historyLength: configuration?.historyLength,
    push: placed(configuration?.pushNotificationConfig, 'configuration.pushNotificationConfig'),
  })),
  setPush: record({
    taskId: required,
    pushNotificationConfig: push,
  } satisfies FieldsOf<legacy.TaskPushConfig>).transform((params) => ({
    taskId: params.taskId,
    push: { ...params.pushNotificationConfig, field: 'pushNotificationConfig' },
  })),
  getPush: record({ id: required, pushNotificationConfigId: optional }).transform((params) => ({
    taskId: params.id,
    id: params.pushNotificationConfigId,
  })),
  deletePush: record({ id: required, pushNotificationConfigId: required }).transform((params) => ({
    taskId: params.id,
    id: params.pushNotificationConfigId,
  })),
  listPushes: record({ id: required }).transform(({ id }) => ({ taskId: id })),
};

const restPart = record({
  text: z.string().optional(),
  file: record({
    fileWithBytes: base64.optional(),
    fileWithUri: fileUrl.optional(),
    mimeType: optional,
    name: optional,
  }).optional(),
  data: record({ data: jsonObject }).optional(),
  metadata,
}).transform(({ text, file, data, ...extras }, context): SentPart => {
  if ([text, file, data].filter((content) => content !== undefined).length !== 1) {
    return refuse(context, 'must have exactly one of text, file and data');
  }
  if (text !== undefined) return { part: { type: 'text', text }, extras };
  if (data) return { part: { type: 'data', data: data.data }, extras };
  const part = filePart({ ...file, bytes: file?.fileWithBytes, uri: file?.fileWithUri });
  return { part: part ?? refuse(context, 'must have either fileWithBytes or fileWithUri', ['file']), extras };
});

export const v03RestRequests: RequestSchemas = {
  ...v1Requests,
  send: record({
    message: record({
      ...messageFields,
      role: protoRole,
      content: listOf(restPart),
    } satisfies FieldsOf<proto.Message>),
    metadata,
    configuration: record({ ...configurationFields, pushNotification: push.optional() } satisfies FieldsOf<
      proto.SendRequest['configuration']
    >).optional(),
  }).transform(({ message: { content, ...message }, metadata, configuration }) => ({
    message: { ...message, parts: content },
    metadata,
    acceptedOutputModes: configuration?.acceptedOutputModes,
    // Protobuf leaves out `false`, and cannot tell a length of 0 from none.
    blocking: configuration === undefined || configuration.blocking === true,
    historyLength: configuration?.historyLength || undefined,
    push: placed(configuration?.pushNotification, 'configuration.pushNotification'),
  })),
  // The JavaScript client sends the configuration, and the Python client the request around it.
  setPush: record({
    taskId: required,
    configId: optional,
    pushNotificationConfig: push.optional(),
    config: record({ pushNotificationConfig: push }).optional(),
  }).transform(({ taskId, configId, pushNotificationConfig, config }, context) => {
    const sent = pushNotificationConfig ?? config?.pushNotificationConfig;
    return sent
      ? { taskId, push: { ...sent, id: sent.id ?? configId, field: 'pushNotificationConfig' } }
      : refuse(context, 'is required', ['pushNotificationConfig']);
  }),
};
