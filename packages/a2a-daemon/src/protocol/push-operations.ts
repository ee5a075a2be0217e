import type { PushConfig } from '@a2a-gateway/engine';
import { DaemonError, derivedId } from '@a2a-gateway/engine';
import type { A2aCall } from './call.ts';
import { invalidField, parseParams } from './requests/fields.ts';
import type { SentPushConfig } from './requests/requests.ts';

export function toPushConfig({ services, dialect }: A2aCall, { field, ...sent }: SentPushConfig): PushConfig {
  // With an id that follows from the URL, a retry replaces its webhook rather than doubling it.
  const config = { ...sent, id: sent.id ?? derivedId([sent.url]), format: dialect.version };
  services.webhooks.check(config, field);
  return config;
}

/** Stored secrets are never shown. Only the reply to the request that set a `token` repeats it. */
function show({ dialect }: A2aCall, taskId: string, { id, url, authentication }: PushConfig, token?: string): object {
  return dialect.writer.pushConfig(taskId, { id, url, token, scheme: authentication?.scheme });
}

export async function createPushConfig(call: A2aCall): Promise<object> {
  const { taskId, push } = parseParams(call.dialect.requests.setPush, call.params);
  const config = toPushConfig(call, push);
  await call.services.engine.tasks(call.access).setPushConfig(taskId, config);
  return show(call, taskId, config, config.token);
}

export async function getPushConfig(call: A2aCall): Promise<object> {
  const { taskId, id } = parseParams(call.dialect.requests.getPush, call.params);
  const configs = await call.services.engine.tasks(call.access).pushConfigs(taskId);
  const config = configs.find((candidate) => id === undefined || candidate.id === id);
  if (!config) throw new DaemonError('push-config-not-found', 'The task has no such push configuration.');
  return show(call, taskId, config);
}

export async function listPushConfigs(call: A2aCall): Promise<object> {
  const { taskId, pageSize, pageToken } = parseParams(call.dialect.requests.listPushes, call.params);
  const configs = await call.services.engine.tasks(call.access).pushConfigs(taskId);
  const start = pageToken === undefined ? 0 : configs.findIndex(({ id }) => id === pageToken);
  if (start < 0) throw invalidField('pageToken', 'must be the nextPageToken of an earlier page');
  const end = start + (pageSize || configs.length);
  const page = configs.slice(start, end).map((config) => show(call, taskId, config));
  return call.dialect.writer.spelling.pushConfigs(page, configs[end]?.id ?? '');
}

export async function deletePushConfig({ services, access, dialect, params }: A2aCall): Promise<object | null> {
  const { taskId, id } = parseParams(dialect.requests.deletePush, params);
  await services.engine.tasks(access).deletePushConfig(taskId, id);
  return dialect.writer.spelling.nothing;
}
