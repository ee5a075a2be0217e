import { DaemonError, type DaemonErrorCode } from '@a2a-gateway/engine';
import { HttpError, type Logger } from '@a2a-gateway/gateway-core';
import { A2A_ERROR_DOMAIN, A2A_ERROR_CODE as codes, ERROR_INFO_TYPE, type ErrorDetail } from '@a2a-js/sdk/errors';

/**
 * Each refusal's JSON-RPC code, HTTP status and gRPC status (A2A 1.0, sections 3.3.2 and 5.4). The SDK's error classes
 * cannot carry a `BadRequest` detail or `Retry-After`, and it has none for the gateway's own refusals.
 */
const kinds = {
  PARSE_ERROR: { code: codes.PARSE_ERROR, http: 400, status: 'INVALID_ARGUMENT' },
  INVALID_REQUEST: { code: codes.INVALID_REQUEST, http: 400, status: 'INVALID_ARGUMENT' },
  METHOD_NOT_FOUND: { code: codes.METHOD_NOT_FOUND, http: 404, status: 'UNIMPLEMENTED' },
  INVALID_PARAMS: { code: codes.INVALID_PARAMS, http: 400, status: 'INVALID_ARGUMENT' },
  INTERNAL_ERROR: { code: codes.INTERNAL_ERROR, http: 500, status: 'INTERNAL' },
  TASK_NOT_FOUND: { code: codes.TASK_NOT_FOUND, http: 404, status: 'NOT_FOUND' },
  TASK_NOT_CANCELABLE: { code: codes.TASK_NOT_CANCELABLE, http: 400, status: 'FAILED_PRECONDITION' },
  UNSUPPORTED_OPERATION: { code: codes.UNSUPPORTED_OPERATION, http: 400, status: 'FAILED_PRECONDITION' },
  CONTENT_TYPE_NOT_SUPPORTED: { code: codes.CONTENT_TYPE_NOT_SUPPORTED, http: 400, status: 'INVALID_ARGUMENT' },
  VERSION_NOT_SUPPORTED: { code: codes.VERSION_NOT_SUPPORTED, http: 400, status: 'FAILED_PRECONDITION' },
  // The gateway's own. They keep their HTTP status in JSON-RPC too, where proxies and retry policies read it.
  UNAUTHENTICATED: { code: -32000, http: 401, status: 'UNAUTHENTICATED', own: true },
  OVER_BUDGET: { code: -32000, http: 402, status: 'FAILED_PRECONDITION', own: true },
  FORBIDDEN: { code: -32000, http: 403, status: 'PERMISSION_DENIED', own: true },
  AGENT_NOT_FOUND: { code: -32000, http: 404, status: 'NOT_FOUND', own: true },
  REQUEST_TIMEOUT: { code: codes.INVALID_REQUEST, http: 408, status: 'DEADLINE_EXCEEDED', own: true },
  REQUEST_TOO_LARGE: { code: codes.INVALID_REQUEST, http: 413, status: 'RESOURCE_EXHAUSTED', own: true },
  UNSUPPORTED_ENCODING: { code: codes.INVALID_REQUEST, http: 415, status: 'INVALID_ARGUMENT', own: true },
  OVERLOADED: { code: -32000, http: 429, status: 'RESOURCE_EXHAUSTED', own: true },
  UNAVAILABLE: { code: codes.INTERNAL_ERROR, http: 503, status: 'UNAVAILABLE', own: true },
} as const;

type Reason = keyof typeof kinds;

const daemonReasons: Record<DaemonErrorCode, Reason> = {
  'invalid-request': 'INVALID_PARAMS',
  forbidden: 'FORBIDDEN',
  'agent-not-found': 'AGENT_NOT_FOUND',
  'agent-misconfigured': 'INTERNAL_ERROR',
  'task-not-found': 'TASK_NOT_FOUND',
  'task-finished': 'UNSUPPORTED_OPERATION',
  'task-id-taken': 'INVALID_PARAMS',
  'not-cancelable': 'TASK_NOT_CANCELABLE',
  'message-refused': 'UNSUPPORTED_OPERATION',
  'unsupported-content': 'CONTENT_TYPE_NOT_SUPPORTED',
  'push-config-not-found': 'TASK_NOT_FOUND',
  'tenant-not-found': 'INVALID_PARAMS',
  'tenant-conflict': 'UNSUPPORTED_OPERATION',
  overloaded: 'OVERLOADED',
  'over-budget': 'OVER_BUDGET',
  'not-supported': 'UNSUPPORTED_OPERATION',
  unavailable: 'UNAVAILABLE',
};

const httpReasons: Record<number, Reason> = {
  400: 'INVALID_PARAMS',
  401: 'UNAUTHENTICATED',
  403: 'FORBIDDEN',
  408: 'REQUEST_TIMEOUT',
  413: 'REQUEST_TOO_LARGE',
  415: 'UNSUPPORTED_ENCODING',
  429: 'OVERLOADED',
  503: 'UNAVAILABLE',
};

interface A2aErrorOptions {
  field?: string;
  details?: Readonly<Record<string, string>>;
  headers?: Record<string, string>;
}

/** A refusal in the terms of every binding. Its message is safe to show. */
export class A2aError extends Error {
  override readonly name = 'A2aError';
  readonly reason: Reason;
  readonly domain: string;
  readonly field: string | undefined;
  /** Figures for programs, such as a budget's. */
  readonly metadata: Readonly<Record<string, string>> | undefined;
  readonly code: number;
  readonly httpStatus: number;
  readonly jsonRpcHttpStatus: number;
  readonly grpcStatus: (typeof kinds)[Reason]['status'];
  readonly headers: Readonly<Record<string, string>>;

  constructor(reason: Reason, message: string, options: A2aErrorOptions = {}) {
    super(message);
    const kind = kinds[reason];
    this.reason = reason;
    this.domain = 'own' in kind ? 'a2a-gateway' : A2A_ERROR_DOMAIN;
    this.field = options.field;
    this.metadata = options.details;
    this.code = kind.code;
    this.httpStatus = kind.http;
    this.jsonRpcHttpStatus = 'own' in kind ? kind.http : 200;
    this.grpcStatus = kind.status;
    this.headers = { ...((kind.http === 429 || kind.http === 503) && { 'Retry-After': '1' }), ...options.headers };
  }

  /** As `google.rpc` messages in JSON. */
  details(): ErrorDetail[] {
    const { reason, domain, field, metadata, message: description } = this;
    const info = { '@type': ERROR_INFO_TYPE, reason, domain, ...(metadata && { metadata }) };
    if (field === undefined) return [info];
    return [
      { ...info, metadata: { field } },
      { '@type': 'type.googleapis.com/google.rpc.BadRequest', fieldViolations: [{ field, description }] },
    ];
  }

  /** As a JSON-RPC error object, which is also the error body of HTTP+JSON 0.3. */
  toJsonRpc(version: string): object {
    const { code, message, reason, field, metadata } = this;
    return { code, message, data: version === '0.3' ? { reason, field, ...metadata } : this.details() };
  }
}

export function fromHttpError({ status, message, headers }: HttpError): A2aError {
  return new A2aError(httpReasons[status] ?? 'INTERNAL_ERROR', message, { headers });
}

/** An error that was not meant for the caller is logged, and its message goes no further. */
export function toA2aError(error: unknown, logger: Logger): A2aError {
  if (error instanceof A2aError) return error;
  if (DaemonError.is(error)) return new A2aError(daemonReasons[error.code], error.message, error);
  if (error instanceof HttpError) return fromHttpError(error);
  logger.error({ err: error }, 'An A2A request failed');
  return new A2aError('INTERNAL_ERROR', 'Internal error. The gateway’s log has the cause.');
}
