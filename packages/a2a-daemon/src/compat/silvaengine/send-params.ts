import { DaemonError, isJsonObject, type SendRequest } from '@a2a-gateway/engine';
import type { HistoryMessage, Json, Part } from '@a2a-gateway/handler';
import { z } from 'zod';
import { listOf } from '../../protocol/requests/fields.ts';

/** The other spellings that SilvaEngine reads, by the name used here. */
const aliases: Readonly<Record<string, readonly string[]>> = {
  agent_uuid: ['agent_id', 'agentId'],
  context_id: ['contextId', 'session_id', 'sessionId', 'thread_uuid'],
  task_id: ['taskId', 'id'],
  dry_run: ['dryRun', 'dry-run'],
  stream: ['streaming', 'streaming_enabled', 'streamingEnabled'],
  reason: ['approval_reason'],
};

/** Python clients send `None` or an empty string for what they leave unset. */
function normalize(value: unknown, names: readonly string[]): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const read = (name: string): unknown =>
    [name, ...(aliases[name] ?? [])]
      .map((spelling) => Reflect.get(value, spelling))
      .find((item) => (item ?? '') !== '');
  return Object.fromEntries(names.map((name) => [name, read(name)]));
}

function options<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  return z.preprocess((value) => normalize(value, Object.keys(shape)), z.object(shape));
}

const text = z.string().optional();
const flag = z.union([z.boolean(), z.stringbool()], 'expected true or false');
/** The body was JSON, so there is nothing to check. */
const json = z.custom<Json>((value) => value !== undefined);

const fileFields = { mediaType: z.string().default('application/octet-stream'), filename: text };
const file = z.union([
  z.object({ ...fileFields, url: z.string() }).transform((fields): Part => ({ type: 'file', ...fields })),
  z
    .object({ ...fileFields, raw: z.base64() })
    .transform(({ raw, ...fields }): Part => ({ type: 'file', base64: raw, ...fields })),
]);
const legacyFile = z
  .object({ file: z.object({ uri: text, bytes: text, mimeType: text, name: text }) })
  .transform(({ file }): unknown => ({ url: file.uri, raw: file.bytes, mediaType: file.mimeType, filename: file.name }))
  .pipe(file);
const part = z.union(
  [
    z.object({ text: z.string() }).transform(({ text }): Part => ({ type: 'text', text })),
    z.object({ data: json }).transform(({ data }): Part => ({ type: 'data', data })),
    file,
    legacyFile,
  ],
  'expected a part with text, data, a url, or base64 in raw',
);

const earlierMessage = z.object({
  role: z.enum(['user', 'ROLE_USER', 'assistant', 'agent', 'ROLE_AGENT', 'system']),
  content: z.string(),
});

/** SilvaEngine never looked at it, so one of another shape is no error. */
const messageMetadata = z
  .custom<Json>()
  .optional()
  .transform((value) => (isJsonObject(value) ? value : undefined));

const sendParams = options({
  message: options({ messageId: text, taskId: text, context_id: text, parts: listOf(part), metadata: messageMetadata }),
  metadata: options({
    operation: z
      .enum(['message_response', 'task_execution', 'approval_response', 'agent_registration', 'message_routing'])
      .default('message_response'),
    agent_uuid: text,
    stream: flag.default(false),
    context_id: text,
    run_uuid: text,
    system_prompt: text,
    conversation_history: listOf(earlierMessage).default([]),
    task_data: options({ task_id: text, task_type: text, dry_run: flag.default(false) }).prefault({}),
    task_id: text,
    approval_id: text,
    approved: flag.optional(),
    reason: text,
    agent_data: options({
      agent_id: z.string(),
      agent_name: text,
      capabilities: z.array(z.string()).optional(),
      endpoint_url: text,
      metadata: json.optional(),
    }).optional(),
    message_data: options({
      from_agent_id: text,
      to_agent_id: z.string(),
      message_type: text,
      payload: json.optional(),
    }).optional(),
  }).prefault({}),
});

export type SendParams = z.output<typeof sendParams>;

export function readSendParams(params: unknown): SendParams {
  const result = sendParams.safeParse(params ?? {});
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = z.core.toDotPath(issue?.path ?? []) || 'params';
  throw new DaemonError('invalid-request', `${field}: ${issue?.message}`, { field });
}

/** The agent that a request's `params.metadata` names, in any dialect. */
export function namedAgent(params: unknown): string | undefined {
  return z.object({ metadata: options({ agent_uuid: text }) }).safeParse(params).data?.metadata.agent_uuid;
}

/** A metadata key that the operation cannot do without. */
export function required<Key extends keyof SendParams['metadata']>(
  { metadata }: SendParams,
  key: Key,
): NonNullable<SendParams['metadata'][Key]> {
  const value = metadata[key];
  if (value !== undefined) return value;
  const field = `metadata.${key}`;
  throw new DaemonError('invalid-request', `The operation ${metadata.operation} needs ${field}.`, { field });
}

export function toSendRequest({ message, metadata }: SendParams): SendRequest {
  const earlier = metadata.conversation_history;
  const instructions = earlier.filter(({ role }) => role === 'system').map(({ content }) => content);
  const history = earlier
    .filter(({ role }) => role !== 'system')
    .map(
      ({ role, content }): HistoryMessage => ({
        role: role === 'user' || role === 'ROLE_USER' ? 'user' : 'agent',
        parts: [{ type: 'text', text: content }],
      }),
    );
  return {
    messageId: message.messageId,
    parts: message.parts,
    metadata: message.metadata,
    taskId: message.taskId,
    contextId: metadata.context_id ?? message.context_id,
    agentId: metadata.agent_uuid,
    // Its clients expect frames and approvals under the run's label.
    newTaskId: metadata.task_data.task_id ?? metadata.run_uuid,
    mode: metadata.operation === 'message_response' ? 'chat' : 'task',
    taskType: metadata.task_data.task_type ?? metadata.operation,
    systemPrompt: [metadata.system_prompt, ...instructions].filter(Boolean).join('\n\n') || undefined,
    history: history.length > 0 ? history : undefined,
  };
}
