import type { LegacyRestTransportHandler as Handler } from '@a2a-js/sdk/compat/v0_3/server';

// The SDK exports none of its 0.3 types by name, so they are read off the signatures that use them.

type Result<Method extends 'getTask' | 'sendMessageStream' | 'getAuthenticatedExtendedAgentCard'> = Awaited<
  ReturnType<Handler[Method]>
>;
type Event = Result<'sendMessageStream'> extends AsyncGenerator<infer Item> ? Item : never;

export type SendParams = Parameters<Handler['sendMessage']>[0];
export type Message = SendParams['message'];
export type Part = Message['parts'][number];
export type Task = Result<'getTask'>;
export type Artifact = NonNullable<Task['artifacts']>[number];
export type StatusEvent = Extract<Event, { kind: 'status-update' }>;
export type ArtifactEvent = Extract<Event, { kind: 'artifact-update' }>;
export type TaskPushConfig = Parameters<Handler['setTaskPushNotificationConfig']>[0];
export type PushConfig = TaskPushConfig['pushNotificationConfig'];
export type Card = Result<'getAuthenticatedExtendedAgentCard'>;
