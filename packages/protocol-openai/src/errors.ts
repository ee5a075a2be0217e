import { DaemonError, type DaemonErrorCode, type TaskView } from '@a2a-gateway/engine';
import { HttpError } from '@a2a-gateway/gateway-core';

/** A refusal with the `code` and `param` of OpenAI's error object. */
export class ChatError extends HttpError {
  readonly code: string;
  readonly param: string | undefined;

  constructor(status: number, code: string, message: string, param?: string) {
    // The SDKs would also resend after a 409, a 500 or a 502, none of which a second try can change.
    const headers: Record<string, string> =
      status === 429 || status === 503 ? { 'Retry-After': '1' } : { 'X-Should-Retry': 'false' };
    super(status, message, { headers });
    this.code = code;
    this.param = param;
  }
}

export function invalid(param: string | undefined, message: string): ChatError {
  return new ChatError(400, 'invalid_request', message, param);
}

const statuses: Record<DaemonErrorCode, number> = {
  'invalid-request': 400,
  'unsupported-content': 400,
  'over-budget': 402,
  forbidden: 403,
  'agent-not-found': 404,
  'task-not-found': 404,
  'push-config-not-found': 404,
  'task-finished': 409,
  'task-id-taken': 409,
  'not-cancelable': 409,
  'message-refused': 409,
  'tenant-not-found': 404,
  'tenant-conflict': 409,
  overloaded: 429,
  'agent-misconfigured': 500,
  'not-supported': 501,
  unavailable: 503,
};

export function rethrowAsChatError(error: unknown): never {
  if (!DaemonError.is(error)) throw error;
  if (error.code === 'agent-not-found') throw new ChatError(404, 'model_not_found', error.message, 'model');
  const message = error.message.replace(/^message\.parts/, "The last message's content");
  const param = error.field?.startsWith('message.parts') ? 'messages' : undefined;
  throw new ChatError(statuses[error.code], error.code.replaceAll('-', '_'), message, param);
}

export function interrupted(taskId: string): ChatError {
  const causes = 'the gateway is restarting, or the credentials are no longer valid';
  return new ChatError(503, 'interrupted', `This reply was cut short: ${causes}. Task ${taskId} goes on.`);
}

/** Why a reply cannot end well at this state of its task, if it cannot. */
export function failureOf({ id, status, reason }: Pick<TaskView, 'id' | 'status' | 'reason'>): ChatError | undefined {
  if (status === 'completed' || status === 'input-required') return undefined;
  if (status === 'submitted' || status === 'working') return interrupted(id);
  const httpStatus = { failed: 502, rejected: 400, canceled: 409 }[status];
  return new ChatError(httpStatus, `task_${status}`, reason ?? `The task ended as ${status}.`);
}

const types: Record<number, string> = {
  401: 'authentication_error',
  402: 'insufficient_quota',
  403: 'permission_error',
  429: 'rate_limit_error',
};

/** Also for the gateway's own refusals, which have no code. */
export function errorBody(error: HttpError): object {
  const { status, message } = error;
  const { code = null, param = null } = error instanceof ChatError ? error : {};
  const type = types[status] ?? (status >= 500 ? 'server_error' : 'invalid_request_error');
  return { error: { message, type, code, param } };
}
