import { isLegacyJsonRpcMethod, legacyJsonRpcToV1Method } from '@a2a-js/sdk/compat/v0_3';
import { A2aError } from '../a2a-error.ts';
import { type Dialect, v1Dialect, v03Dialect } from '../dialects.ts';
import { type OperationName, operations } from '../operations.ts';
import type { Version } from '../version.ts';

function isOperation(name: string): name is OperationName {
  return Object.hasOwn(operations, name);
}

function fromV03(method: string): OperationName | undefined {
  // 0.3 has no listing on JSON-RPC, but clients ask for one by this name.
  if (method === 'tasks/list') return 'ListTasks';
  // The SDK also takes `constructor` and the like for methods.
  const name = method.includes('/') && isLegacyJsonRpcMethod(method) ? legacyJsonRpcToV1Method(method) : '';
  return isOperation(name) ? name : undefined;
}

export interface Method {
  name: OperationName;
  dialect: Dialect;
}

/** The two versions share no method name, so a 1.0 name needs no header. */
export function findMethod(method: string, version: Version | undefined): Method {
  if (isOperation(method)) return { name: method, dialect: v1Dialect };
  const name = fromV03(method);
  if (name && version !== '1.0') return { name, dialect: v03Dialect };
  if (name === 'ListTasks') return { name, dialect: v1Dialect };
  const message = name
    ? `${method} is an A2A 0.3 method. Call ${name}, or leave out A2A-Version: 1.0.`
    : `The method ${JSON.stringify(method.slice(0, 100))} does not exist. To send a message, call SendMessage.`;
  throw new A2aError('METHOD_NOT_FOUND', message, { field: 'method' });
}
