import type { HistoryMessage, Json, Part } from '@a2a-gateway/handler';
import { DaemonError } from '../daemon-error.ts';
import { isStorableId, type TaskLimits } from '../limits.ts';
import type { MessageExtras, PushConfig, TaskMessage } from '../log/task-event.ts';

/** What a message says. The handler gets all of it but `partExtras`, as unverified. */
export interface MessageContent {
  /** Short for one text part, which comes before any `parts`. */
  text?: string;
  parts?: readonly Part[];
  /** Makes sending safe to repeat. Without it, a retry cannot be recognised and makes a new task. */
  messageId?: string;
  metadata?: Record<string, Json>;
  acceptedOutputModes?: readonly string[];
  extensions?: readonly string[];
  referenceTaskIds?: readonly string[];
  /**
   * What else each part carried, kept so that a binding can show the message again as it was sent. Once any
   * part has `metadata.is_user_input`, only those where it is true can answer an approval.
   */
  partExtras?: MessageExtras['parts'];
}

/** A message for a new task or, with `taskId`, for an open one. */
export interface SendRequest extends MessageContent {
  taskId?: string;
  /** Tasks of one caller, agent and context are one conversation. */
  contextId?: string;
  push?: PushConfig;
  /** With `taskId`: the id of the question that this answers. At any other pause, or at none, it is refused. */
  questionId?: string;
  /** For a message that a model wrote. It decides no approval, and is refused if it reads as a decision. */
  neverDecides?: boolean;
  /** This and the rest apply to a new task only. The default is the access's agent, then the default agent. */
  agentId?: string;
  /** The caller's own choice of id. */
  newTaskId?: string;
  /** `chat` asks for a plain reply, with no pauses. Default: `task`. */
  mode?: 'task' | 'chat';
  taskType?: string;
  /** Replaces the agent's own or, with `addsToPrompt`, follows it. */
  systemPrompt?: string;
  addsToPrompt?: boolean;
  /** Replaces the stored conversation. */
  history?: HistoryMessage[];
  traceparent?: string;
  /** The `X-Delegation` header, or the `turn.delegation` of the task that sends this. A loop is refused. */
  delegation?: string;
}

/** With its message in the form that is stored. */
export interface CheckedRequest extends Omit<SendRequest, keyof MessageContent> {
  message: Omit<TaskMessage, 'id' | 'sender' | 'at'> & { id?: string };
}

export function checkId(id: string | undefined, field: string, limits: TaskLimits): void {
  if (id === undefined || isStorableId(id, limits)) return;
  const rule = `1 to ${limits.idLength} characters of valid Unicode, with no control characters`;
  throw new DaemonError('invalid-request', `${field} must be ${rule}.`, { field });
}

/** A host may pass on what it was sent, whatever the types say, and a stored task must always be readable. */
function isPart(part: Part | undefined): boolean {
  if (part?.type === 'text') return typeof part.text === 'string';
  if (part?.type === 'data') return part.data !== undefined;
  return part?.type === 'file' && typeof part.mediaType === 'string' && typeof (part.url ?? part.base64) === 'string';
}

function checkPart(part: Part, index: number): void {
  const field = `message.parts[${index}]`;
  if (!isPart(part)) throw new DaemonError('invalid-request', `${field} must be text, data or a file.`, { field });
  if (part.type !== 'file' || part.url === undefined) return;
  // A backend could take a path, a drive letter or `file:` to mean a file on its own disk.
  const scheme = URL.parse(part.url)?.protocol;
  if (scheme !== undefined && !/^(file|[a-z]):$/.test(scheme)) return;
  const message = `${field} must have an absolute URL, not a local path. Or send the file's bytes.`;
  throw new DaemonError('invalid-request', message, { field });
}

function toMessage(content: MessageContent): CheckedRequest['message'] {
  const { text, parts = [], metadata, extensions, referenceTaskIds, acceptedOutputModes, partExtras } = content;
  const extras = { metadata, extensions, referenceTaskIds, parts: partExtras };
  return {
    id: content.messageId,
    parts: text === undefined ? [...parts] : [{ type: 'text', text }, ...parts],
    extras: Object.values(extras).some((value) => value !== undefined) ? extras : undefined,
    acceptedOutputModes: acceptedOutputModes?.length ? acceptedOutputModes : undefined,
  };
}

export function checkSendRequest(sent: SendRequest, limits: TaskLimits): CheckedRequest {
  const request = { ...sent, message: toMessage(sent) };
  checkId(request.message.id, 'message.messageId', limits);
  checkId(request.contextId, 'message.contextId', limits);
  checkId(request.newTaskId, 'task_id', limits);
  if (request.newTaskId === '.' || request.newTaskId === '..') {
    throw new DaemonError('invalid-request', 'task_id cannot be "." or "..", which no URL can name.', {
      field: 'task_id',
    });
  }
  checkId(request.taskType, 'task_type', limits);
  checkId(request.push?.id, 'pushNotificationConfig.id', limits);
  const count = request.message.parts.length;
  if (count === 0 || count > limits.partsPerMessage) {
    const field = 'message.parts';
    throw new DaemonError('invalid-request', `${field} must have 1 to ${limits.partsPerMessage} parts, not ${count}.`, {
      field,
    });
  }
  request.message.parts.forEach(checkPart);
  return request;
}

function mediaTypeOf(part: Part): string {
  if (part.type === 'file') return part.mediaType.replace(/;.*/s, '').trim().toLowerCase();
  return part.type === 'text' ? 'text/plain' : 'application/json';
}

/** A part that the agent cannot take is refused, never dropped. */
export function checkAccepted(parts: readonly Part[], accepts: readonly string[]): void {
  for (const [index, part] of parts.entries()) {
    const type = mediaTypeOf(part);
    if (accepts.some((pattern) => pattern === '*/*' || pattern === type || pattern === type.replace(/\/.*/s, '/*')))
      continue;
    const field = `message.parts[${index}]`;
    const message = `${field} is ${type.slice(0, 100)}, which this agent cannot take. It accepts ${accepts.join(', ')}.`;
    throw new DaemonError('unsupported-content', message, { field });
  }
}
