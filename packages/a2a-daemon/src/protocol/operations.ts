import type { Subscription, TaskView } from '@a2a-gateway/engine';
import { DaemonError, isFinal, validTraceparent } from '@a2a-gateway/engine';
import type { A2aCall, Operation } from './call.ts';
import { createPushConfig, deletePushConfig, getPushConfig, listPushConfigs, toPushConfig } from './push-operations.ts';
import { isFromAdk, streamReader } from './reader.ts';
import { parseParams } from './requests/fields.ts';
import { fromPageToken, toPageToken } from './requests/page-token.ts';
import { checkPartCount } from './requests/part-count.ts';
import type { SendParams } from './requests/requests.ts';
import { TaskStream, type TaskStreamOptions } from './task-stream.ts';

const defaultPageSize = 50;

function hasValues(fields: object): boolean {
  return Object.values(fields).some((value) => value !== undefined);
}

export function readSend({ services, dialect, params }: A2aCall): SendParams {
  checkPartCount(params, services.engine.limits.partsPerMessage);
  return parseParams(dialect.requests.send, params);
}

export function send(
  call: A2aCall,
  { message, metadata, acceptedOutputModes, push }: SendParams,
): Promise<Subscription> {
  const partExtras = message.parts.map(({ extras }) => extras);
  return call.services.engine.tasks(call.access).stream({
    messageId: message.messageId,
    parts: message.parts.map(({ part }) => part),
    partExtras: partExtras.some(hasValues) ? partExtras : undefined,
    metadata: message.metadata,
    acceptedOutputModes,
    extensions: message.extensions,
    referenceTaskIds: message.referenceTaskIds,
    taskId: message.taskId,
    contextId: message.contextId,
    push: push && toPushConfig(call, push),
    mode: (metadata?.mode ?? message.metadata?.mode) === 'chat' ? 'chat' : 'task',
    traceparent: validTraceparent(call.traceparent),
    delegation: call.delegation,
  });
}

async function sendMessage(call: A2aCall): Promise<object> {
  const params = readSend(call);
  const subscription = await send(call, params);
  if (params.blocking) call.onLeave(() => subscription.close());
  else subscription.close();
  const task = params.blocking ? await subscription.settled() : subscription.snapshot;
  const isAdk = isFromAdk(call.access, params.message, task);
  return call.dialect.writer.taskEvent(task, {
    historyLength: params.historyLength,
    notice: subscription.notice,
    isAdk,
  });
}

export async function streamOptions(
  { services, access, dialect }: A2aCall,
  { message, historyLength }: SendParams,
  task: TaskView,
): Promise<TaskStreamOptions> {
  const reader = await streamReader(services, task, isFromAdk(access, message, task));
  return { writer: dialect.writer, endsAtPause: true, historyLength, reader };
}

async function sendStreamingMessage(call: A2aCall): Promise<TaskStream> {
  const params = readSend(call);
  const subscription = await send(call, params);
  return new TaskStream(subscription, await streamOptions(call, params, subscription.snapshot));
}

async function subscribeToTask(call: A2aCall): Promise<TaskStream> {
  const { services, access, dialect, params } = call;
  const { id, historyLength } = parseParams(dialect.requests.task, params);
  const subscription = await services.engine.tasks(access).subscribe(id);
  const { status } = subscription.snapshot;
  if (isFinal(status)) {
    throw new DaemonError('task-finished', `The task is ${status}, so it has no more updates. Get the task instead.`);
  }
  try {
    const reader = await streamReader(services, subscription.snapshot);
    // Last, so that the snapshot is written in the turn that this waits for.
    await call.reserveReply?.(dialect.writer.task(subscription.snapshot, { historyLength }), { refusable: true });
    return new TaskStream(subscription, { writer: dialect.writer, endsAtPause: false, historyLength, reader });
  } catch (error) {
    subscription.close();
    throw error;
  }
}

async function getTask({ services, access, dialect, params }: A2aCall): Promise<object> {
  const { id, historyLength } = parseParams(dialect.requests.task, params);
  return dialect.writer.task(await services.engine.tasks(access).get(id), { historyLength });
}

async function cancelTask({ services, access, dialect, params }: A2aCall): Promise<object> {
  const { id, historyLength } = parseParams(dialect.requests.task, params);
  return dialect.writer.task(await services.engine.tasks(access).cancel(id), { historyLength });
}

async function listTasks({ services, access, dialect, params }: A2aCall): Promise<object> {
  const request = parseParams(dialect.requests.list, params);
  const { status, pageToken, pageSize = defaultPageSize, historyLength = 0, includeArtifacts = false } = request;
  if (status === 'auth-required' || status === 'unknown')
    return { tasks: [], nextPageToken: '', pageSize, totalSize: 0 };
  const { tasks, next, total } = await services.engine.tasks(access).list({
    contextId: request.contextId,
    status,
    updatedSince: request.statusTimestampAfter,
    after: pageToken === undefined ? undefined : fromPageToken(pageToken),
    limit: pageSize,
    detail: includeArtifacts || historyLength > 0 ? 'whole' : 'summary',
  });
  return {
    tasks: tasks.map((task) =>
      'messages' in task
        ? dialect.writer.task(task, { historyLength, includeArtifacts })
        : dialect.writer.summary(task),
    ),
    nextPageToken: next ? toPageToken(next) : '',
    pageSize,
    totalSize: total,
  };
}

async function getExtendedAgentCard({ services, access, dialect, publicUrl }: A2aCall): Promise<object> {
  return (await services.cards.extended(access, publicUrl()))[dialect.version];
}

/** For an operation whose result holds tasks, and so may be large. */
export function reserving(operation: (call: A2aCall) => Promise<object>, options: { refusable: boolean }): Operation {
  return async (call) => {
    const result = await operation(call);
    await call.reserveReply?.(result, options);
    return result;
  };
}

/** A2A's operations by their 1.0 names. Every binding calls these, so that all validate and refuse alike. */
export const operations = {
  SendMessage: reserving(sendMessage, { refusable: false }),
  SendStreamingMessage: sendStreamingMessage,
  GetTask: reserving(getTask, { refusable: true }),
  ListTasks: reserving(listTasks, { refusable: true }),
  CancelTask: reserving(cancelTask, { refusable: false }),
  SubscribeToTask: subscribeToTask,
  CreateTaskPushNotificationConfig: createPushConfig,
  GetTaskPushNotificationConfig: getPushConfig,
  ListTaskPushNotificationConfigs: listPushConfigs,
  DeleteTaskPushNotificationConfig: deletePushConfig,
  GetExtendedAgentCard: getExtendedAgentCard,
} satisfies Record<string, Operation>;

export type OperationName = keyof typeof operations;
