import type { HistoryMessage, Json, Part } from '@a2a-gateway/handler';
import { DaemonError } from '../daemon-error.ts';
import type { TaskLimits } from '../limits.ts';
import type { PushConfig } from '../log/task-event.ts';

/** A message for a new task or, with `taskId`, for an open one. */
export interface SendRequest {
  /** Without an `id`, a retry cannot be recognised and makes a new task. */
  message: { id?: string; parts: Part[]; extras?: Json };
  taskId?: string;
  contextId?: string;
  push?: PushConfig;
  /** The rest apply to a new task only. The agent defaults to the address's, then to the daemon's default. */
  agentId?: string;
  /** The caller's own choice of id. */
  newTaskId?: string;
  mode?: 'task' | 'chat';
  taskType?: string;
  systemPrompt?: string;
  history?: HistoryMessage[];
  traceparent?: string;
}

/** Ids go into database keys and logs, which cannot hold every string. */
export function isStorableId(id: string, limits: TaskLimits): boolean {
  return id.length > 0 && id.length <= limits.idLength && id.isWellFormed() && !/\p{Cc}/u.test(id);
}

export function checkId(id: string | undefined, field: string, limits: TaskLimits): void {
  if (id === undefined || isStorableId(id, limits)) return;
  const rule = `1 to ${limits.idLength} characters of valid Unicode, with no control characters`;
  throw new DaemonError('invalid-request', `${field} must be ${rule}.`, { field });
}

/** A backend could take a path, a drive letter or `file:` to mean a file on its own disk. */
function checkFileUrl(part: Part, index: number): void {
  if (part.type !== 'file' || part.url === undefined) return;
  const scheme = URL.parse(part.url)?.protocol;
  if (scheme !== undefined && !/^(file|[a-z]):$/.test(scheme)) return;
  const field = `message.parts[${index}]`;
  const message = `${field} must have an absolute URL, not a local path. Or send the file's bytes.`;
  throw new DaemonError('invalid-request', message, { field });
}

export function checkSendRequest(request: SendRequest, limits: TaskLimits): void {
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
  request.message.parts.forEach(checkFileUrl);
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
