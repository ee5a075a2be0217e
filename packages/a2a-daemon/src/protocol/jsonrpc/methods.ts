import { A2aError } from '../a2a-error.ts';
import { type Dialect, v1Dialect, v03Dialect } from '../dialects.ts';
import { type OperationName, operations } from '../operations.ts';
import type { Version } from '../version.ts';

const v03Methods: ReadonlyMap<string, OperationName> = new Map([
  ['message/send', 'SendMessage'],
  ['message/stream', 'SendStreamingMessage'],
  ['tasks/get', 'GetTask'],
  ['tasks/list', 'ListTasks'],
  ['tasks/cancel', 'CancelTask'],
  ['tasks/resubscribe', 'SubscribeToTask'],
  ['tasks/pushNotificationConfig/set', 'CreateTaskPushNotificationConfig'],
  ['tasks/pushNotificationConfig/get', 'GetTaskPushNotificationConfig'],
  ['tasks/pushNotificationConfig/list', 'ListTaskPushNotificationConfigs'],
  ['tasks/pushNotificationConfig/delete', 'DeleteTaskPushNotificationConfig'],
  ['agent/getAuthenticatedExtendedCard', 'GetExtendedAgentCard'],
]);

export interface Method {
  name: OperationName;
  dialect: Dialect;
}

/** The two versions share no method name, so a 1.0 name needs no header. */
export function findMethod(method: string, version: Version | undefined): Method {
  if (Object.hasOwn(operations, method)) return { name: method as OperationName, dialect: v1Dialect };
  const name = v03Methods.get(method);
  if (name && version !== '1.0') return { name, dialect: v03Dialect };
  if (name === 'ListTasks') return { name, dialect: v1Dialect };
  const message = name
    ? `${method} is an A2A 0.3 method. A2aCall ${name}, or leave out A2A-Version: 1.0.`
    : `The method ${JSON.stringify(method.slice(0, 100))} does not exist. To send a message, call SendMessage.`;
  throw new A2aError('METHOD_NOT_FOUND', message, { field: 'method' });
}
