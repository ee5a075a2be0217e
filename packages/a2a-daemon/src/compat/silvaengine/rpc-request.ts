import { z } from 'zod';
import { A2aError } from '../../protocol/a2a-error.ts';
import { type Dialect, v1Dialect } from '../../protocol/dialects.ts';
import { findMethod } from '../../protocol/jsonrpc/methods.ts';
import type { OperationName } from '../../protocol/operations.ts';
import type { Version } from '../../protocol/version.ts';
import { isJsonObject } from '../../protocol/wire/json.ts';

/** A JSON-RPC request to `/{ep}/a2a`, in any of the three dialects. */
export interface RpcRequest {
  /** Under its standard name. */
  method: string;
  params: unknown;
  operation: OperationName;
  /** SilvaEngine's dialect writes tasks as 1.0 does. */
  dialect: Dialect;
  isSilvaEngine: boolean;
}

const id = z.union([z.string(), z.number()], 'must be a string or a number').nullish();
const envelope = z.object(
  {
    jsonrpc: z.literal('2.0', 'must be "2.0"'),
    id,
    method: z.string('must be a method’s name').min(1, 'must be a method’s name'),
    params: z.unknown().optional(),
  },
  'must be one JSON-RPC request object. Batches are not supported',
);

/** SilvaEngine's other names for standard methods. */
const methodAliases: readonly [RegExp, string][] = [
  [/^message\/sendStream$/, 'message/stream'],
  [/^tasks\/subscribe$/, 'tasks/resubscribe'],
  [/^agent\/(card\/extended|getExtendedCard)$/, 'agent/getAuthenticatedExtendedCard'],
  [/^tasks\/(pushNotification|push-notification-config)\//, 'tasks/pushNotificationConfig/'],
];

const ownKeys = ['operation', 'agent_uuid', 'task_data'];
const ownOperations: readonly OperationName[] = ['SendMessage', 'SendStreamingMessage', 'GetTask', 'CancelTask'];

function isSilvaEngine(operation: OperationName, params: unknown): boolean {
  if (operation === 'ListTasks') return true;
  if (!ownOperations.includes(operation) || !isJsonObject(params)) return false;
  const { message, metadata } = params;
  if (isJsonObject(metadata) && ownKeys.some((key) => key in metadata)) return true;
  // Neither is valid in 0.3.
  return isJsonObject(message) && (!message.messageId || message.role === 'ROLE_USER');
}

export function requestId(body: unknown): string | number | null {
  return id.safeParse(isJsonObject(body) ? body.id : null).data ?? null;
}

export function readRpcRequest(body: unknown, version: Version | undefined): RpcRequest {
  const { data, error } = envelope.safeParse(body);
  if (error) {
    const [issue] = error.issues;
    const field = issue?.path.join('.') || undefined;
    throw new A2aError('INVALID_REQUEST', `${field ?? 'The body'} ${issue?.message}.`, { field });
  }
  const method = methodAliases.reduce((name, [alias, standard]) => name.replace(alias, standard), data.method);
  const params = data.params ?? {};
  const { name: operation, dialect } = findMethod(method, version);
  return dialect.version === '0.3' && isSilvaEngine(operation, params)
    ? { method, params, operation, dialect: v1Dialect, isSilvaEngine: true }
    : { method, params, operation, dialect, isSilvaEngine: false };
}
