import type { Admit, Principal } from '@a2a-gateway/gateway-core';
import * as a2a from '@a2a-js/sdk';
import type {
  handleServerStreamingCall,
  handleUnaryCall,
  ServerUnaryCall,
  UntypedServiceImplementation,
} from '@grpc/grpc-js';
import { toA2aError } from '../a2a-error.ts';
import type { A2aCall } from '../call.ts';
import { v1Dialect } from '../dialects.ts';
import { operations } from '../operations.ts';
import type { Services } from '../services.ts';
import type { Sink, TaskStream } from '../task-stream.ts';
import { readVersion } from '../version.ts';
import { addressOf } from './address.ts';
import { toGrpcStatus } from './grpc-status.ts';
import type { GrpcStreams } from './grpc-streams.ts';
import { checkMessageSize, type GrpcLimits } from './limits.ts';

export interface GrpcServiceOptions {
  services: Services & { keySignIn: { guardStream(principal: Principal, stream: Sink): Sink } };
  admit: Admit;
  publicUrl(): string;
  limits: GrpcLimits;
  streams: GrpcStreams;
}

type Addressed = { tenant: string };
type RequestCodec<Request> = { toJSON(request: Request): unknown };

/** A peer is `address:port`, with an IPv6 address in brackets or not. */
function ipOf(peer: string): string {
  return peer.replace(/:\d+$/, '').replace(/^\[|\]$/g, '');
}

/** Requests become 1.0 JSON and replies come from it, so gRPC shares the other bindings' validation. */
export function createGrpcService({
  services,
  admit,
  publicUrl,
  limits,
  streams,
}: GrpcServiceOptions): UntypedServiceImplementation {
  async function toCall<Request extends Addressed>(
    call: Pick<ServerUnaryCall<Request, unknown>, 'request' | 'metadata' | 'getPeer' | 'cancelled'> &
      NodeJS.EventEmitter,
    codec: RequestCodec<Request>,
  ): Promise<A2aCall> {
    const headers = Object.fromEntries(
      Object.entries(call.metadata.getMap()).map(([name, value]) => [name, String(value)]),
    );
    const { agentId, ...address } = addressOf(call.request.tenant);
    const { principal, partition } = await admit({ request: { headers }, address: ipOf(call.getPeer()), ...address });
    if (!principal || partition === undefined) throw new Error('admit must give a principal and a partition');
    readVersion(headers['a2a-version'], ['1.0']);
    const params = codec.toJSON(call.request);
    checkMessageSize(params, limits);
    return {
      ...{ services, params, publicUrl },
      access: { principal, partition, agentId },
      dialect: v1Dialect,
      traceparent: headers.traceparent,
      onLeave: (listener) => (call.cancelled ? listener() : call.once('cancelled', listener)),
    };
  }

  function unary<Request extends Addressed, Reply>(
    operation: (call: A2aCall) => Promise<object | null>,
    codec: RequestCodec<Request>,
    reply: { fromJSON(json: unknown): Reply },
  ): handleUnaryCall<Request, Reply> {
    return async (call, respond) => {
      try {
        respond(null, reply.fromJSON(await operation(await toCall(call, codec))));
      } catch (error) {
        respond(toGrpcStatus(toA2aError(error, services.logger)));
      }
    };
  }

  function streaming<Request extends Addressed>(
    operation: (call: A2aCall) => Promise<TaskStream>,
    codec: RequestCodec<Request>,
  ): handleServerStreamingCall<Request, a2a.StreamResponse> {
    return async (call) => {
      const fail = (error: unknown): void => void call.emit('error', toGrpcStatus(toA2aError(error, services.logger)));
      try {
        const admitted = await toCall(call, codec);
        const { access } = admitted;
        const stream = await operation(admitted);
        stream.pipe(() => services.keySignIn.guardStream(access.principal, streams.open(call, access, fail)));
      } catch (error) {
        fail(error);
      }
    };
  }

  const { TaskPushNotificationConfig: PushConfig } = a2a;
  return {
    sendMessage: unary(operations.SendMessage, a2a.SendMessageRequest, a2a.SendMessageResponse),
    sendStreamingMessage: streaming(operations.SendStreamingMessage, a2a.SendMessageRequest),
    getTask: unary(operations.GetTask, a2a.GetTaskRequest, a2a.Task),
    listTasks: unary(operations.ListTasks, a2a.ListTasksRequest, a2a.ListTasksResponse),
    cancelTask: unary(operations.CancelTask, a2a.CancelTaskRequest, a2a.Task),
    subscribeToTask: streaming(operations.SubscribeToTask, a2a.SubscribeToTaskRequest),
    createTaskPushNotificationConfig: unary(operations.CreateTaskPushNotificationConfig, PushConfig, PushConfig),
    getTaskPushNotificationConfig: unary(
      operations.GetTaskPushNotificationConfig,
      a2a.GetTaskPushNotificationConfigRequest,
      PushConfig,
    ),
    listTaskPushNotificationConfigs: unary(
      operations.ListTaskPushNotificationConfigs,
      a2a.ListTaskPushNotificationConfigsRequest,
      a2a.ListTaskPushNotificationConfigsResponse,
    ),
    deleteTaskPushNotificationConfig: unary(
      operations.DeleteTaskPushNotificationConfig,
      a2a.DeleteTaskPushNotificationConfigRequest,
      { fromJSON: () => ({}) },
    ),
    getExtendedAgentCard: unary(operations.GetExtendedAgentCard, a2a.GetExtendedAgentCardRequest, a2a.AgentCard),
  };
}
