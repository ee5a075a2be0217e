import type { Access } from '@a2a-gateway/engine';
import type { Admit } from '@a2a-gateway/gateway-core';
import * as a2a from '@a2a-js/sdk';
import { A2AService } from '@a2a-js/sdk/server/grpc';
import type {
  handleBidiStreamingCall,
  handleServerStreamingCall,
  handleUnaryCall,
  MethodDefinition,
  Server,
  ServerUnaryCall,
  UntypedHandleCall,
} from '@grpc/grpc-js';
import { toA2aError } from '../a2a-error.ts';
import type { A2aCall } from '../call.ts';
import { v1Dialect } from '../dialects.ts';
import { operations } from '../operations.ts';
import { invalidField } from '../requests/fields.ts';
import type { Services } from '../services.ts';
import type { TaskStream } from '../task-stream.ts';
import { readVersion } from '../version.ts';
import { addressOf, admissionOf } from './address.ts';
import { Conversation } from './conversation.ts';
import { toGrpcStatus } from './grpc-status.ts';
import type { GrpcSink, GrpcStreams, StreamingCall } from './grpc-streams.ts';
import { checkMessageSize, decodeWithin, type GrpcLimits } from './limits.ts';
import { hasRoom, noRoom, smallBytes, type Transfers } from './transfer.ts';

export interface GrpcServiceOptions {
  services: Services & { guard: { stream(access: Access, stream: GrpcSink): GrpcSink } };
  admit: Admit;
  publicUrl(): string;
  limits: GrpcLimits;
  streams: GrpcStreams;
  transfers: Transfers;
}

type Addressed = { tenant: string };
type Method<Request, Reply> = Pick<
  MethodDefinition<Request, Reply>,
  'path' | 'requestDeserialize' | 'responseSerialize'
>;
type RequestCodec<Request> = { toJSON(request: Request): unknown };
type GrpcCall = Pick<ServerUnaryCall<Buffer, Buffer>, 'metadata' | 'getPeer' | 'cancelled'> & NodeJS.EventEmitter;

/** As in proto/conversation.proto. */
const conversePath = '/a2a_gateway.v1.ConversationService/Converse';

/** Go's client cannot leave a number out, and sends 0 for none. */
const listCodec: RequestCodec<a2a.ListTasksRequest> = {
  toJSON: (request) => a2a.ListTasksRequest.toJSON({ ...request, pageSize: request.pageSize || undefined }),
};

/**
 * Requests become 1.0 JSON and replies come from it, so gRPC shares the other bindings' validation. Handlers take and
 * give bytes, so that a message is counted before it is decoded and for as long as it is unread.
 */
export function addGrpcServices(server: Server, options: GrpcServiceOptions): void {
  const { services, admit, publicUrl, limits, streams, transfers } = options;
  const statusOf = (error: unknown): object => toGrpcStatus(toA2aError(error, services.logger));

  function register(path: string, type: 'unary' | 'serverStream' | 'bidi', handler: UntypedHandleCall): void {
    const asIs = (bytes: Buffer): Buffer => bytes;
    server.register(path, handler, asIs, asIs, type);
  }

  async function toCall<Request extends Addressed>(
    call: GrpcCall,
    request: Request,
    codec: RequestCodec<Request>,
  ): Promise<A2aCall> {
    const caller = admissionOf(call.metadata, call.getPeer());
    const { headers } = caller.request;
    const { agentId, ...address } = addressOf(request.tenant);
    const { principal, partition } = await admit({ ...caller, ...address });
    if (!principal || partition === undefined) throw new Error('admit must give a principal and a partition');
    readVersion(headers['a2a-version']?.toString(), ['1.0']);
    const params = codec.toJSON(request);
    checkMessageSize(params, limits);
    return {
      ...{ services, params, publicUrl },
      access: { principal, partition, agentId },
      dialect: v1Dialect,
      traceparent: headers.traceparent,
      delegation: headers['x-delegation']?.toString(),
      onLeave: (listener) => (call.cancelled ? listener() : call.once('cancelled', listener)),
    };
  }

  function toStreaming(call: StreamingCall['call'] & GrpcCall): StreamingCall {
    const fail = (error: unknown): void => void (call.cancelled || call.emit('error', statusOf(error)));
    return { call, transfer: transfers.of(call), fail };
  }

  function openSink(streaming: StreamingCall, { access }: A2aCall): GrpcSink {
    return services.guard.stream(access, streams.open(streaming, access));
  }

  function unary<Request extends Addressed, Reply>(
    { path, requestDeserialize, responseSerialize }: Method<Request, Reply>,
    operation: (call: A2aCall) => Promise<object | null>,
    codec: RequestCodec<Request>,
    reply: { fromJSON(json: unknown): Reply },
  ): void {
    const handler: handleUnaryCall<Buffer, Buffer> = async (call, respond) => {
      try {
        const transfer = transfers.of(call);
        await transfer.accept(call.request);
        const admitted = await toCall(call, decodeWithin(call.request, requestDeserialize, limits), codec);
        const bytes = responseSerialize(reply.fromJSON(await operation(admitted)));
        const { partition } = admitted.access;
        if (bytes.length > smallBytes && !hasRoom(services.memory, partition, bytes.length)) {
          throw noRoom('the reply, although the request was carried out');
        }
        transfer.hold(partition, bytes.length);
        transfer.expectRead(bytes.length);
        respond(null, bytes);
      } catch (error) {
        respond(statusOf(error));
      }
    };
    register(path, 'unary', handler);
  }

  function serverStream<Request extends Addressed>(
    { path, requestDeserialize }: Method<Request, a2a.StreamResponse>,
    operation: (call: A2aCall) => Promise<TaskStream>,
    codec: RequestCodec<Request>,
  ): void {
    const handler: handleServerStreamingCall<Buffer, Buffer> = async (call) => {
      const streaming = toStreaming(call);
      try {
        using _request = await streaming.transfer.accept(call.request);
        const admitted = await toCall(call, decodeWithin(call.request, requestDeserialize, limits), codec);
        // The call lasts as long as the task, and need not keep the message too.
        call.request = Buffer.alloc(0);
        (await operation(admitted)).pipe(() => openSink(streaming, admitted));
      } catch (error) {
        streaming.fail(error);
      }
    };
    register(path, 'serverStream', handler);
  }

  const converse: handleBidiStreamingCall<Buffer, Buffer> = async (call) => {
    const streaming = toStreaming(call);
    let sink: GrpcSink | undefined;
    let conversation: Conversation | undefined;
    let tenant: string | undefined;
    try {
      for await (const bytes of call.iterator({ destroyOnReturn: false })) {
        using _request = await streaming.transfer.accept(bytes);
        const request = decodeWithin(bytes, A2AService.sendMessage.requestDeserialize, limits);
        tenant ??= request.tenant;
        if ((request.tenant || tenant) !== tenant) throw invalidField('tenant', 'cannot change within a call');
        // Each message signs in and counts against the rate limit, as it would on a call of its own.
        const admitted = await toCall(call, { ...request, tenant }, a2a.SendMessageRequest);
        sink ??= openSink(streaming, admitted);
        conversation ??= new Conversation(sink);
        if (!conversation.isOpen) return;
        await conversation.receive(admitted);
      }
      if (conversation) conversation.finish();
      else call.end();
    } catch (error) {
      (sink ?? streaming).fail(error);
    }
  };

  const { TaskPushNotificationConfig: PushConfig } = a2a;
  unary(A2AService.sendMessage, operations.SendMessage, a2a.SendMessageRequest, a2a.SendMessageResponse);
  serverStream(A2AService.sendStreamingMessage, operations.SendStreamingMessage, a2a.SendMessageRequest);
  unary(A2AService.getTask, operations.GetTask, a2a.GetTaskRequest, a2a.Task);
  unary(A2AService.listTasks, operations.ListTasks, listCodec, a2a.ListTasksResponse);
  unary(A2AService.cancelTask, operations.CancelTask, a2a.CancelTaskRequest, a2a.Task);
  serverStream(A2AService.subscribeToTask, operations.SubscribeToTask, a2a.SubscribeToTaskRequest);
  unary(
    A2AService.createTaskPushNotificationConfig,
    operations.CreateTaskPushNotificationConfig,
    PushConfig,
    PushConfig,
  );
  unary(
    A2AService.getTaskPushNotificationConfig,
    operations.GetTaskPushNotificationConfig,
    a2a.GetTaskPushNotificationConfigRequest,
    PushConfig,
  );
  unary(
    A2AService.listTaskPushNotificationConfigs,
    operations.ListTaskPushNotificationConfigs,
    a2a.ListTaskPushNotificationConfigsRequest,
    a2a.ListTaskPushNotificationConfigsResponse,
  );
  unary(
    A2AService.deleteTaskPushNotificationConfig,
    operations.DeleteTaskPushNotificationConfig,
    a2a.DeleteTaskPushNotificationConfigRequest,
    { fromJSON: () => ({}) },
  );
  unary(
    A2AService.getExtendedAgentCard,
    operations.GetExtendedAgentCard,
    a2a.GetExtendedAgentCardRequest,
    a2a.AgentCard,
  );
  register(conversePath, 'bidi', converse);
}
