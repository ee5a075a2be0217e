import type { LegacyA2AService as Service } from '@a2a-js/sdk/compat/v0_3/server/grpc';

// 0.3's HTTP+JSON is the JSON of the protobuf messages. Keep these out of exported signatures: they need the gRPC
// packages, which are optional.

type Proto = typeof Service;
type ProtoEvent = NonNullable<ReturnType<Proto['sendStreamingMessage']['responseDeserialize']>['payload']>;

export type SendRequest = ReturnType<Proto['sendMessage']['requestDeserialize']>;
export type Message = NonNullable<SendRequest['request']>;
export type Task = ReturnType<Proto['getTask']['responseDeserialize']>;
export type StatusEvent = Extract<ProtoEvent, { $case: 'statusUpdate' }>['value'];
export type ArtifactEvent = Extract<ProtoEvent, { $case: 'artifactUpdate' }>['value'];
export type TaskPushConfig = ReturnType<Proto['getTaskPushNotificationConfig']['responseDeserialize']>;
